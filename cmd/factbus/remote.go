package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"factbus/shared/client"
)

const defaultAddress = "127.0.0.1:28080"

// remote is the running bus that a command talks to.
type remote struct{ url, key string }

// addFlags takes no defaults from the environment, since help would print the key.
func (r *remote) addFlags(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar(&r.url, "url", "", "the bus's `URL` (default $FACTBUS_URL, or http://"+defaultAddress+")")
	cmd.PersistentFlags().StringVar(&r.key, "key", "", "a `key`, unless the URL holds one (default $FACTBUS_KEY)")
}

func (r *remote) client() (*client.Client, error) {
	return client.New(cmp.Or(r.url, os.Getenv("FACTBUS_URL"), "http://"+defaultAddress), cmp.Or(r.key, os.Getenv("FACTBUS_KEY")))
}
