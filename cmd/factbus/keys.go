package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/protocol"
)

type keysAction func(cmd *cobra.Command, args []string, bus administered) error

func keysCommand() *cobra.Command {
	var target eitherWay
	keys := &cobra.Command{
		Use:   "keys",
		Short: "Create, list and revoke keys",
		Long: `Create, list and revoke the keys of a running bus, with an admin key.
If that key is lost, --data or --dynamodb works straight on the store, and needs none.`,
		Example: `  factbus keys create operator --role admin
  FACTBUS_KEY=<admin key> factbus keys create my-agent`,
	}
	addJSONFlag(keys)
	target.addFlags(keys, "work straight on the data `folder` of a stopped bus")
	run := func(action keysAction) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			return target.reach(cmd.Context(), func(bus administered) error { return action(cmd, args, bus) })
		}
	}
	create := &cobra.Command{Use: "create [NAME]", Short: "Make a key, and show it once", Args: takes(0, 1), RunE: run(createKey)}
	create.Flags().String("role", string(protocol.Agent), "the key's `role`: reader, agent or admin")
	keys.AddCommand(
		create,
		&cobra.Command{Use: "list", Short: "List the keys", Args: cobra.NoArgs, RunE: run(listKeys)},
		&cobra.Command{Use: "revoke ID", Short: "Revoke a key, and close its sockets", Args: takes(1, 1), RunE: run(revokeKey)},
	)
	return keys
}

// createKey prints only the secret on standard output, for a script to take.
func createKey(cmd *cobra.Command, args []string, bus administered) error {
	request := protocol.KeyRequest{Role: protocol.Role(cmd.Flag("role").Value.String())}
	if len(args) > 0 {
		request.Name = args[0]
	}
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
	return printList(cmd, keys, "This bus has no keys.", "ID ROLE CREATED NAME", func(key protocol.Key) []string {
		return []string{key.ID, string(key.Role), timeOf(key.CreatedAt).Format(time.DateTime), key.Name}
	})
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
