package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"
	_ "time/tzdata" // a machine may have no zones of its own

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func scheduleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "schedule",
		Aliases: []string{"schedules"},
		Short:   "Have the bus ask for a task at set times (admin)",
	}
	addJSONFlag(cmd)
	say := func(format string) func(protocol.Schedule) string {
		return func(s protocol.Schedule) string { return fmt.Sprintf(format, s.Name) }
	}
	cmd.AddCommand(
		scheduleAddCommand(),
		onBus(&cobra.Command{Use: "list", Short: "List the schedules, with what they fired and skipped", Args: takes(0, 0)}, listSchedules),
		scheduleAction("pause", "Fire no more until it is resumed", (*client.Client).PauseSchedule, describeNextFiring),
		scheduleAction("resume", "Fire again, under your key", (*client.Client).ResumeSchedule, describeNextFiring),
		scheduleAction("run", "Make its task now, and print that task's id", (*client.Client).RunSchedule, func(s protocol.Schedule) string { return s.LastTaskID }),
		scheduleAction("remove", "Remove it, and leave its tasks", (*client.Client).RemoveSchedule, say("Schedule %s is removed.")),
	)
	return cmd
}

func scheduleAction(verb, short string, act func(*client.Client, context.Context, string) (protocol.Schedule, error), describe func(protocol.Schedule) string) *cobra.Command {
	return onBus(&cobra.Command{Use: verb + " NAME", Short: short, Args: takes(1, 1)}, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		s, err := act(bus, cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return printSchedule(cmd, s, describe(s))
	})
}

func printSchedule(cmd *cobra.Command, s protocol.Schedule, inWords string) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, s)
	}
	return printText(cmd, inWords)
}

func describeNextFiring(s protocol.Schedule) string {
	if s.NextAt == 0 {
		return fmt.Sprintf("Schedule %s is %s.", s.Name, s.State)
	}
	return fmt.Sprintf("Schedule %s next fires at %s.", s.Name, inZoneOf(s, s.NextAt))
}

// inZoneOf writes a time as the clocks that a schedule goes by show it.
func inZoneOf(s protocol.Schedule, seconds float64) string {
	if seconds == 0 {
		return ""
	}
	at := protocol.Time(seconds)
	if zone, err := time.LoadLocation(s.Zone); err == nil && s.Cron != "" {
		at = at.In(zone)
	}
	return at.Format(time.DateTime + " MST")
}

func listSchedules(cmd *cobra.Command, _ []string, bus *client.Client) error {
	schedules, err := client.Collect(bus.Schedules(cmd.Context()), -1)
	if err != nil {
		return err
	}
	const headings = "NAME WHEN TYPE STATE NEXT FIRED SKIPPED MISSED LAST-TASK NOTE"
	return printList(cmd, schedules, "There are no schedules. Add one with `factbus schedule add`.", headings, func(s protocol.Schedule) []string {
		when, note := s.Cron+" "+cmp.Or(s.Zone, "UTC"), ""
		if s.Cron == "" {
			when = "every " + time.Duration(s.EverySeconds*float64(time.Second)).String()
		}
		switch {
		case s.State == protocol.ScheduleStopped:
			note = fmt.Sprintf("its key %.20s was revoked or has expired", cmp.Or(s.Key.Name, s.Key.ID))
		case s.SkippedAt > s.FiredAt:
			note = s.SkipReason
		}
		return []string{
			s.Name, when, s.Task.Type, string(s.State), inZoneOf(s, s.NextAt),
			strconv.Itoa(s.Fired), strconv.Itoa(s.Skipped), strconv.Itoa(s.Missed), s.LastTaskID, note,
		}
	})
}
