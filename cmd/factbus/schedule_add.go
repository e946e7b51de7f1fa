package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// scheduleOptions is what the flags of `factbus schedule add` say.
type scheduleOptions struct {
	protocol.ScheduleRequest
	every         time.Duration
	payload, file string
}

func scheduleAddCommand() *cobra.Command {
	var o scheduleOptions
	cmd := &cobra.Command{
		Use:   "add NAME (--cron EXPR --tz ZONE | --every TIME) (CAPABILITY [TEXT] | -f PLAN)",
		Short: "Add a schedule",
		Long: `Have the bus make a task at each firing. A firing is skipped while the last task is unfinished, and those missed in downtime become one.
A plan file becomes a task for the capability supervise, which ` + "`factbus work --supervise`" + ` offers.`,
		Example: `  factbus schedule add digest --cron "30 7 * * mon-fri" --tz Europe/Berlin write "Sum up yesterday's tickets"
  factbus schedule add probe --every 5m check https://example.com
  factbus schedule add nightly --cron @daily --tz UTC -f plan.yaml`,
		Args:                  takes(1, -1),
		DisableFlagsInUseLine: true,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Cron, "cron", "", "when to fire: a crontab's five `fields`, or a word such as @daily")
	flags.StringVar(&o.Zone, "tz", "", "the time `zone` of --cron, such as Europe/Berlin (default UTC)")
	addTimeFlag(flags, &o.every, "every", 0, "fire each time that this `duration` has passed")
	flags.BoolVar(&o.Overlap, "overlap", false, "fire even while the last task is unfinished")
	flags.BoolVar(&o.SkipMissed, "skip-missed", false, "make no task for a firing that is over five minutes late")
	flags.BoolVar(&o.Replace, "replace", false, "replace a schedule of this name")
	flags.StringVarP(&o.file, "file", "f", "", "in place of CAPABILITY and TEXT, the plan in this YAML `file`")
	flags.StringVar(&o.payload, "payload", "", "in place of TEXT, a `JSON` object, @FILE, or - for standard input")
	flags.StringVarP(&o.Task.Type, "type", "t", "", "the task's `type` (default CAPABILITY.request)")
	addTaskFlags(flags, &o.Task)
	cmd.MarkFlagsMutuallyExclusive("file", "payload")
	return onBus(cmd, o.add)
}

func (o *scheduleOptions) add(cmd *cobra.Command, args []string, bus *client.Client) error {
	if o.EverySeconds = o.every.Seconds(); (o.Cron == "") == (o.every == 0) {
		return errors.New("say when to fire: give either --cron or an --every of more than 0")
	}
	capability, err := o.compose(cmd, args[1:])
	if err != nil {
		return err
	}
	o.Task.Type, o.Task.NeedCapabilities = cmp.Or(o.Task.Type, protocol.RequestType(capability)), []string{capability}
	s, err := bus.PutSchedule(cmd.Context(), args[0], o.ScheduleRequest)
	if refusal.CodeOf(err) == refusal.Conflict {
		return fmt.Errorf("%w\nTo replace it, add --replace", err)
	} else if err != nil {
		return err
	}
	if err := findWorker(cmd.Context(), bus, capability); exitCode(err) == exitNobody {
		fmt.Fprintf(cmd.ErrOrStderr(), "factbus: warning: %v; a firing's task will wait for a worker\n", err)
	}
	return printSchedule(cmd, s, describeNextFiring(s))
}

// compose sets the task's payload, and returns its capability.
func (o *scheduleOptions) compose(cmd *cobra.Command, words []string) (capability string, err error) {
	if (o.file == "") == (len(words) == 0) {
		return "", errors.New("say what to do: give either CAPABILITY and TEXT, or -f PLAN")
	}
	if o.file == "" {
		o.Task.Payload, err = o.body(cmd, strings.Join(words[1:], " "))
		return words[0], err
	}
	text, err := readText(cmd, o.file)
	if err != nil {
		return "", err
	}
	p, err := plan.Parse(text)
	if err == nil {
		err = p.Or(plan.Defaults()).Check()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", o.file, err)
	}
	o.Task.Payload = jsonio.Encode(p) // what it leaves unset is the supervisor's to choose
	return supervisor.Capability, nil
}

func (o *scheduleOptions) body(cmd *cobra.Command, text string) (protocol.JSON, error) {
	switch {
	case (text == "") == (o.payload == ""):
		return nil, errors.New("say what to do: give either TEXT, which is - for standard input, or --payload")
	case text == "":
		return readObject(cmd, "--payload", o.payload)
	case text == "-":
		piped, err := readText(cmd, "-")
		return payload.OfText(string(piped)), err
	}
	return payload.OfText(text), nil
}
