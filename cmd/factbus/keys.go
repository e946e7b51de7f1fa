package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/bus"
	"factbus/shared/protocol"
	"factbus/shared/server"
)

// keyKeeper is a running bus's client, or the operations on its store.
type keyKeeper interface {
	CreateKey(context.Context, protocol.KeyRequest) (protocol.Key, error)
	Keys(context.Context) ([]protocol.Key, error)
	RevokeKey(context.Context, string) (protocol.Key, error)
}

type keysAction func(cmd *cobra.Command, args []string, keeper keyKeeper) error

func keysCommand() *cobra.Command {
	var running remote
	var storage server.Storage
	keys := &cobra.Command{
		Use:   "keys",
		Short: "Create, list and revoke keys",
		Long: `Create, list and revoke the keys of a running bus, with an admin key.
If that key is lost, --data or --dynamodb works straight on the store, and needs none.`,
		Example: `  factbus keys create operator --role admin
  FACTBUS_KEY=<admin key> factbus keys create my-agent`,
	}
	running.addFlags(keys)
	addJSONFlag(keys)
	addStorageFlags(keys, &storage, "work straight on the data `folder` of a stopped bus")
	run := func(action keysAction) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			if isNamed(storage) {
				return onStorage(cmd.Context(), storage, func(b *bus.Bus) error { return action(cmd, args, b) })
			}
			c, err := running.client()
			if err != nil {
				return err
			}
			return withAdvice(action(cmd, args, c))
		}
	}
	create := &cobra.Command{Use: "create [NAME]", Short: "Make a key, and show it once", Args: cobra.MaximumNArgs(1), RunE: run(createKey)}
	create.Flags().String("role", string(protocol.Agent), "the key's `role`: reader, agent or admin")
	keys.AddCommand(
		create,
		&cobra.Command{Use: "list", Short: "List the keys", Args: cobra.NoArgs, RunE: run(listKeys)},
		&cobra.Command{Use: "revoke ID", Short: "Revoke a key, and close its sockets", Args: cobra.ExactArgs(1), RunE: run(revokeKey)},
	)
	return keys
}

// createKey prints only the secret on standard output, for a script to take.
func createKey(cmd *cobra.Command, args []string, keeper keyKeeper) error {
	request := protocol.KeyRequest{Role: protocol.Role(cmd.Flag("role").Value.String())}
	if len(args) > 0 {
		request.Name = args[0]
	}
	key, err := keeper.CreateKey(cmd.Context(), request)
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

func listKeys(cmd *cobra.Command, _ []string, keeper keyKeeper) error {
	keys, err := keeper.Keys(cmd.Context())
	if err != nil {
		return err
	}
	return printList(cmd, keys, "This bus has no keys.", "ID ROLE CREATED NAME", func(key protocol.Key) []string {
		return []string{key.ID, string(key.Role), timeOf(key.CreatedAt).Format(time.DateTime), key.Name}
	})
}

func revokeKey(cmd *cobra.Command, args []string, keeper keyKeeper) error {
	key, err := keeper.RevokeKey(cmd.Context(), args[0])
	if err == nil && wantsJSON(cmd) {
		return printJSON(cmd, key)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Revoked the %s key %s\n", key.Role, key.ID)
	}
	return err
}
