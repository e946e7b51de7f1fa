package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func watchCommand() *cobra.Command {
	var filter protocol.Filter
	cmd := &cobra.Command{
		Use:   "watch [TYPE...]",
		Short: "Print events as they happen",
		Long:  "Print events as they happen. TYPE may be a glob. With --json, each event is one line.",
		Example: `  factbus watch
  factbus watch 'incident.*' --json`,
	}
	addFilterFlags(cmd, &filter)
	addJSONFlag(cmd)
	count := cmd.Flags().Int("count", 0, "stop after this `number` of events")
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		filter.TypePatterns = append(filter.TypePatterns, args...)
		bus.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		events, err := bus.Watch(cmd.Context(), filter)
		if err == nil {
			defer events.Close()
			err = printEvents(cmd, events, *count)
		}
		if cmd.Context().Err() != nil {
			return nil
		}
		return err
	})
}

func printEvents(cmd *cobra.Command, events *client.Events, count int) error {
	fmt.Fprintln(cmd.ErrOrStderr(), "Watching. Ctrl-C stops.")
	for event := range events.C {
		if event.Fact == nil {
			continue
		}
		if err := printEvent(cmd, event); err != nil {
			return err
		}
		if count--; count == 0 {
			return nil
		}
	}
	return events.Err()
}

func printEvent(cmd *cobra.Command, event protocol.Event) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, event)
	}
	detail, _ := event.Detail.(string)
	switch {
	case event.Type == protocol.FactAvailable:
		detail = payload.Text(event.Fact.Payload)
	case event.Type == protocol.FactTrustChanged:
		detail = "now " + string(event.Fact.Trust)
	case event.Type == protocol.FactChanged:
		detail = strings.TrimSpace("now " + stateOf(event.Fact) + " " + event.Fact.LastError)
	case event.ClawID != "":
		detail = cmp.Or(detail, "by "+event.ClawID)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s  %-13s  %s  %s  %s\n", protocol.Time(event.Timestamp).Format(time.TimeOnly),
		strings.TrimPrefix(string(event.Type), "fact_"), event.Fact.ID, oneLine(event.Fact.Type, widestCell), oneLine(detail, widestCell))
	return err
}
