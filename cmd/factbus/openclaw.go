package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"factbus/shared/agents/team"
	"factbus/shared/client"
)

func openClawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init AGENT[=CAPABILITY,...]...",
		Short: "Print the OpenClaw config for a team of agents",
		Long: `Print the config that gives each agent of one gateway a workspace and its own identity on the bus.
The commands that wake the agents follow on standard error. Nothing is started, and no file is changed.`,
		Example: `  factbus openclaw init researcher=research coder=code,review writer=write > team.json
  factbus openclaw init assistant coder=code --bind assistant=telegram --bind coder=discord:coding`,
		Args: takes(1, -1),
	}
	bindings := cmd.Flags().StringArray("bind", nil, "send a channel's chats to an agent, as `AGENT=CHANNEL[:ACCOUNT]`")
	openClaw := &cobra.Command{Use: "openclaw", Short: "Set up teams of OpenClaw agents"}
	openClaw.AddCommand(onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) (err error) {
		var members team.Team
		for _, text := range args {
			err = errors.Join(err, members.Add(text))
		}
		for _, text := range *bindings {
			err = errors.Join(err, members.Bind(text))
		}
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", members.Config(bus.URL(), bus.Key() != ""))
		}
		if err == nil {
			printNextSteps(cmd, bus, members)
		}
		return err
	}))
	return openClaw
}

func printNextSteps(cmd *cobra.Command, bus *client.Client, members team.Team) {
	out := cmd.ErrOrStderr()
	fmt.Fprintln(out, "\nMerge this into openclaw.json, check it with `openclaw config validate`, and restart the gateway.")
	if bus.Key() != "" {
		fmt.Fprintln(out, "The gateway and the workers need an agent key in FACTBUS_KEY.")
	}
	heading := "These wake the agents for their tasks:\n\n"
	for _, member := range members {
		if command := member.WorkCommand(bus.URL()); command != "" {
			fmt.Fprintf(out, "%s  %s\n", heading, command)
			heading = ""
		}
	}
}
