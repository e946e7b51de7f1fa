package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/protocol"
)

const usualRunTime = time.Hour

// runOptions is what the flags of `factbus run` say.
type runOptions struct {
	settings              plan.Plan
	file                  string
	resume, retry, cancel string
	root                  protocol.Draft // its group and its budget
	attached              []string
	timeout               time.Duration
	dryRun, wait          bool
}

func runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [GOAL]",
		Short: "Have a goal planned, done step by step, reviewed and summed up",
		Long: `Have a planner split the goal over the live capabilities, run the steps, have each result reviewed, and print the writer's answer. A GOAL of - is standard input.
Planner, reviewer and writer are workers, and one is enough: factbus work --capability plan,review,write --chat URL --model NAME

All that a run knows is on the bus. After Ctrl-C or a crash, --resume goes on without repeating a finished step.

Exit codes: 0 done, 2 the run failed, 3 nobody offers a capability that it needs, 130 interrupted, 1 any other error.`,
		Example: `  factbus run "Compare three message queues, and recommend one"
  factbus run --dry-run "Compare three message queues" > plan.yaml
  factbus run -f plan.yaml --reviewer none
  factbus run --resume 3k9x0c7m2q4hv8ta5bne`,
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.file, "file", "f", "", "run the plan in this YAML `file`, or - for standard input")
	addFileFlag(cmd, "attach", &o.attached)
	addOutputFlag(cmd, "the answer's")
	flags.StringVar(&o.resume, "resume", "", "go on with the run that has this `id`")
	flags.StringVar(&o.retry, "retry", "", "redo what failed in the run that has this `id`, and go on")
	flags.StringVar(&o.cancel, "cancel", "", "end the run that has this `id`, and its unfinished steps")
	flags.BoolVar(&o.dryRun, "dry-run", false, "print the plan as a file, and run no step")
	flags.BoolVar(&o.wait, "wait", false, "start even if nobody offers a capability yet")
	addTimeFlag(flags, &o.timeout, "timeout", usualRunTime, "fail the run if this command takes longer than this `duration`, not counting waits for people")
	addGroupFlag(flags, &o.root.Group)
	addBudgetFlag(flags, &o.root.BudgetTokens)
	addRunFlags(flags, &o.settings)
	addJSONFlag(cmd)
	for _, flag := range append(runFlags, "file", "attach", "dry-run", "group", "budget") {
		cmd.MarkFlagsMutuallyExclusive("resume", "retry", "cancel", flag)
	}
	return onBus(cmd, o.carryOut)
}

var runFlags = []string{"planner", "reviewer", "writer", "retries", "max-steps"}

func addRunFlags(flags *pflag.FlagSet, p *plan.Plan) {
	usual := plan.Defaults()
	flags.StringVar(&p.Planner, "planner", "", "the `capability` that plans (default "+usual.Planner+")")
	flags.StringVar(&p.Reviewer, "reviewer", "", "the `capability` that reviews each result, or none (default "+usual.Reviewer+")")
	flags.StringVar(&p.Writer, "writer", "", "the `capability` that writes the answer, or none (default "+usual.Writer+")")
	optional(flags, &p.Retries, "retries", fmt.Sprintf("the `number` of times that a rejected step is done again (default %d)", *usual.Retries), strconv.Atoi)
	flags.IntVar(&p.Limit, "max-steps", 0, fmt.Sprintf("the `number` of steps that the planner may give (default %d)", usual.Limit))
}

func (o *runOptions) carryOut(cmd *cobra.Command, args []string, bus *client.Client) error {
	ctx, id := cmd.Context(), o.resume+o.retry+o.cancel
	if err := makeOutput(cmd); err != nil {
		return err
	}
	switch {
	case o.timeout <= 0 || o.timeout > supervisor.LongestSession:
		return errors.New("--timeout must be more than 0, and at most 24h")
	case id != "" && len(args) > 0:
		return errors.New("a run keeps the goal that it began with; give GOAL or an id, not both")
	case id == "":
		return o.start(cmd, strings.Join(args, " "), bus)
	}
	run, err := supervisor.Resume(ctx, bus, id)
	if err != nil {
		return err
	}
	if o.cancel != "" {
		_, err = run.Cancel(ctx)
		return err
	}
	if o.retry != "" {
		if err := run.Retry(ctx); err != nil {
			return err
		}
	}
	return o.sit(cmd, bus, run, run.Finish)
}

// carryOnRun finishes a run that has been redispatched, since no worker would. Standard output is not its to write to.
func carryOnRun(cmd *cobra.Command, bus *client.Client, id string) error {
	aside := &cobra.Command{}
	addJSONFlag(aside)
	aside.SetContext(cmd.Context())
	aside.SetOut(cmd.ErrOrStderr())
	aside.SetErr(cmd.ErrOrStderr())
	return (&runOptions{resume: id, timeout: usualRunTime}).carryOut(aside, nil, bus)
}
