package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/host/server"
	"factbus/shared/host/settings"
	"factbus/shared/host/webhook"
)

func serveCommand() *cobra.Command {
	config := server.Config{Policy: rules.DefaultPolicy()}
	var log settings.Log
	var notify []string // parsed later, since a flag's error would show the URL
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the bus",
		Long:  "Run the bus. Each flag --some-name is also the environment variable FACTBUS_SOME_NAME.",
		Example: `  factbus serve
  factbus serve --listen 0.0.0.0:28080 --data /var/lib/factbus
  AWS_REGION=us-east-1 factbus serve --dynamodb factbus`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := completeConfig(&config, cmd.Flags()); err != nil {
				return err
			}
			if config.Webhooks, err = webhook.Parse(notify...); err != nil {
				return fmt.Errorf("--notify: %w", err)
			}
			slog.SetDefault(log.Logger(cmd.ErrOrStderr()))
			bus, err := server.Start(cmd.Context(), config)
			if err != nil {
				return err
			}
			greet(cmd.OutOrStdout(), bus, config.Storage)
			paceCollector()
			return bus.Run(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&config.Listen, "listen", client.DefaultAddress, "the `host:port` to listen on; any but loopback needs keys")
	cmd.Flags().StringVar(&config.TLS.CertFile, "tls-cert", "", "speak HTTPS, with the certificate chain in this PEM `file`")
	cmd.Flags().StringVar(&config.TLS.KeyFile, "tls-key", "", "the PEM `file` of that certificate's key")
	addStorageFlags(cmd, &config.Storage, "the `folder` to keep the data in (default ~/.factbus)")
	cmd.Flags().IntVar(&config.Shards, "shards", 0, "raise the `number` of ways, at first 4, that the table's busiest index keys are split")
	cmd.Flags().StringArrayVar(&notify, "notify", nil, "post each new question and dead letter to this `URL`; repeat it as SPACE=URL for another space's")
	cmd.Flags().AddGoFlagSet(settings.PolicyFlags(&config.Policy))
	cmd.Flags().AddGoFlagSet(log.Flags())
	return cmd
}

// completeConfig lets the environment set what no flag has. A flag for one store overrides a variable for the other.
func completeConfig(config *server.Config, flags *pflag.FlagSet) (err error) {
	storageGiven := isNamed(config.Storage)
	flags.VisitAll(func(f *pflag.Flag) {
		overridden := f.Changed || storageGiven && (f.Name == "data" || f.Name == "dynamodb")
		if !overridden {
			err = errors.Join(err, settings.SetFromEnvironment(f.Name, f.Value.Set))
		}
	})
	if err == nil && !isNamed(config.Storage) {
		config.Dir, err = defaultDataDir()
	}
	return errors.Join(err, checkStorage(config.Storage))
}

func greet(out io.Writer, bus *server.Server, storage server.Storage) {
	fmt.Fprintf(out, "factbus is running at %s\nOpen that URL for the dashboard.\nIts data is in %s\n", bus.URL, storage)
	if bus.FirstKey != "" {
		fmt.Fprintf(out, "\nOther machines can reach this address, so every request needs a key.\nThis is the admin key. It is shown only now:\n\n  %s\n", bus.FirstKey)
	}
	busURL := bus.URL
	if bus.HasKeys {
		busURL += "/k/<agent key>"
		fmt.Fprintf(out, "\nTo make an agent key:\n\n  FACTBUS_KEY=<admin key> factbus keys create my-agent --url %s\n", bus.URL)
	}
	fmt.Fprintf(out, `
To connect OpenClaw, add this to its config:

  plugins: { entries: { "fact-bus": {
    enabled: true,
    config: { busUrl: %q, clawName: "my-agent" },
  } } },

`, busURL)
}
