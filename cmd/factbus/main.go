// Command factbus runs the bus, and holds the tools for its agents and operators.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the program at once
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "factbus:", err)
		os.Exit(exitCode(err))
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "factbus",
		Short:         "A coordination bus for fleets of AI agents",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		serveCommand(),
		demoCommand(),
		doctorCommand(),
		workCommand(),
		askCommand(),
		mapCommand(),
		questionCommand(),
		inboxCommand(),
		answerCommand(),
		onceCommand(),
		runCommand(),
		scheduleCommand(),
		publishCommand(),
		queryCommand(),
		getCommand(),
		watchCommand(),
		treeCommand(),
		clawsCommand(),
		schemasCommand(),
		deadLettersCommand(),
		redispatchCommand(),
		cancelCommand(),
		usageCommand(),
		limitCommand(),
		pauseCommand(),
		resumeCommand(),
		mcpCommand(),
		openClawCommand(),
		keysCommand(),
		spacesCommand(),
		auditCommand(),
		webhookCommand(),
		exportCommand(),
		importCommand(),
		versionCommand(),
	)
	return root
}
