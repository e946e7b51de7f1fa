package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/protocol"
)

func keysCommand() *cobra.Command {
	var target eitherWay
	keys := &cobra.Command{
		Use:   "keys",
		Short: "Create, list and revoke keys",
		Long: `Create, list and revoke the keys of a running bus, with an admin key.
If that key is lost, --data or --dynamodb works straight on the store, and needs none.`,
		Example: `  factbus keys create operator --role admin
  FACTBUS_KEY=<admin key> factbus keys create my-agent
  factbus keys create contractor --role worker --capability label --expires 30d
  factbus keys create website --role caller --capability label`,
	}
	addJSONFlag(keys)
	target.addFlags(keys, "work straight on the data `folder` of a stopped bus")
	keys.AddCommand(
		createKeyCommand(&target),
		&cobra.Command{Use: "list", Short: "List the keys", Args: cobra.NoArgs, RunE: target.run(listKeys)},
		&cobra.Command{Use: "revoke ID", Short: "Revoke a key, and close its sockets", Args: takes(1, 1), RunE: target.run(revokeKey)},
	)
	return keys
}

func createKeyCommand(target *eitherWay) *cobra.Command {
	var request protocol.KeyRequest
	cmd := &cobra.Command{Use: "create [NAME]", Short: "Make a key, and show it once", Args: takes(0, 1)}
	flags := cmd.Flags()
	flags.StringVar((*string)(&request.Role), "role", string(protocol.Agent), "the key's `role`: caller, worker, reader, agent or admin")
	flags.StringSliceVarP(&request.Capabilities, "capability", "c", nil, "the `capabilities` that a worker may do, or a caller may ask for")
	flags.StringSliceVar(&request.MayAsk, "may-ask", nil, "the `capabilities` that a worker may ask for")
	flags.StringVar(&request.Space, "space", "", "the `name` of the key's space, which is made if it is new (default: that of your key)")
	optional(flags, &request.ExpiresInSeconds, "expires", "the `duration` after which the key stops working, such as 30d", parseSeconds)
	offerChoices(cmd, "role", protocol.Roles)
	cmd.RunE = target.run(func(cmd *cobra.Command, args []string, bus administered) error {
		if cmd.Flags().Changed("space") && request.Space == "" { // an unset variable in a script must not give out a key of the whole bus
			return errors.New("--space is empty; name a space, or leave the flag out")
		}
		request.Name = strings.Join(args, "")
		return createKey(cmd, request, bus)
	})
	return cmd
}

// createKey prints only the secret on standard output, for a script to take.
func createKey(cmd *cobra.Command, request protocol.KeyRequest, bus administered) error {
	key, err := bus.CreateKey(cmd.Context(), request)
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, key)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Made the %s key %s. It is shown only now, and goes in the URL as /k/<key>:\n", key.Role, key.ID)
	fmt.Fprintln(cmd.OutOrStdout(), key.Secret)
	return nil
}

func listKeys(cmd *cobra.Command, _ []string, bus administered) error {
	keys, err := bus.Keys(cmd.Context())
	if err != nil {
		return err
	}
	columns := []string{"ID", "ROLE", "CREATED", "NAME"}
	extras := []struct {
		column string
		of     func(protocol.Key) string
	}{
		{"SPACE", func(key protocol.Key) string { return key.Space }},
		{"CAPABILITIES", func(key protocol.Key) string { return strings.Join(key.Capabilities, ",") }},
		{"MAY-ASK", func(key protocol.Key) string { return strings.Join(key.MayAsk, ",") }},
		{"EXPIRES", describeExpiry},
	}
	var shown []func(protocol.Key) string
	for _, extra := range extras { // a column that no key uses is left out
		if slices.ContainsFunc(keys, func(key protocol.Key) bool { return extra.of(key) != "" }) {
			columns, shown = append(columns, extra.column), append(shown, extra.of)
		}
	}
	return printList(cmd, keys, "This bus has no keys.", strings.Join(columns, " "), func(key protocol.Key) []string {
		row := []string{key.ID, string(key.Role), protocol.Time(key.CreatedAt).Format(time.DateTime), key.Name}
		for _, of := range shown {
			row = append(row, of(key))
		}
		return row
	})
}

func describeExpiry(key protocol.Key) string {
	switch end := protocol.Time(key.ExpiresAt); {
	case key.ExpiresAt == 0:
		return ""
	case time.Now().After(end):
		return "expired"
	default:
		return end.Format(time.DateTime)
	}
}

// describeKey returns "" for what was done without a key.
func describeKey(key protocol.KeyName) string {
	if key.Name == "" {
		return key.ID
	}
	return key.Name + " (" + key.ID + ")"
}

func revokeKey(cmd *cobra.Command, args []string, bus administered) error {
	key, err := bus.RevokeKey(cmd.Context(), args[0])
	if err == nil && wantsJSON(cmd) {
		return printJSON(cmd, key)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Revoked the %s key %s\n", key.Role, key.ID)
	}
	return err
}
