package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"factbus/shared/client"
)

func webhookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "webhook",
		Short: "Show how the posts of serve --notify stand (admin)",
		Args:  takes(0, 0),
	}
	addJSONFlag(cmd)
	secret := cmd.Flags().Bool("secret", false, "print the secret that signs them")
	return onBus(cmd, func(cmd *cobra.Command, _ []string, bus *client.Client) error {
		hook, err := bus.Webhook(cmd.Context())
		switch {
		case err != nil:
			return err
		case wantsJSON(cmd):
			return printJSON(cmd, hook)
		case *secret:
			return printText(cmd, hook.Secret)
		}
		text := "Nothing has been posted yet"
		if hook.LastSent > 0 {
			text = "The last post was " + age(hook.LastSent) + " ago"
		}
		if text += fmt.Sprintf(", and %d facts wait.", hook.Waiting); hook.LastError != "" {
			text += "\nThe last try failed: " + hook.LastError
		}
		return printText(cmd, text)
	})
}
