package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func (o *runOptions) start(cmd *cobra.Command, goal string, bus *client.Client) error {
	p, err := o.plan(cmd, goal)
	if err != nil {
		return err
	}
	needed := p
	if o.dryRun && len(p.Steps) == 0 {
		needed.Reviewer, needed.Writer = plan.Nobody, plan.Nobody
	}
	shown := o.dryRun && len(p.Steps) > 0
	err = allowingForAStart(cmd.Context(), shown || o.wait, func() error { return o.findWorkers(cmd.Context(), bus, needed) })
	if err != nil && !shown && (!o.wait || exitCode(err) != exitNobody) {
		return err
	}
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "factbus: warning:", err)
	}
	if shown {
		return printAnswer(cmd, bus, "", &protocol.Fact{Payload: payload.OfText(string(p.YAML()))}, protocol.Usage{})
	}
	o.root.ParentID = enclosingTask(bus)
	if o.root.Files, err = uploadPaths(cmd.Context(), bus.For(o.root.ParentID), o.attached); err != nil {
		return err
	}
	run, err := supervisor.Start(cmd.Context(), bus, p, o.root)
	if err != nil {
		return err
	}
	if o.dryRun {
		return o.sit(cmd, bus, run, run.Plan)
	}
	return o.sit(cmd, bus, run, run.Finish)
}

func (o *runOptions) findWorkers(ctx context.Context, bus *client.Client, p plan.Plan) error {
	live, err := bus.Capabilities(ctx)
	if err != nil {
		return err
	}
	if err := o.inFile(p.CheckOffered(live)); err != nil {
		return exitError{exitNobody, errors.New(printable(err.Error()))}
	}
	return nil
}

// plan takes each setting from the flags, or else from the file.
func (o *runOptions) plan(cmd *cobra.Command, goal string) (p plan.Plan, err error) {
	if goal == "-" {
		piped, err := readText(cmd, goal)
		if err != nil {
			return p, err
		}
		goal = string(piped)
	}
	if o.file == "" && strings.TrimSpace(goal) == "" {
		return p, errors.New("say what to do: give GOAL, -f FILE or --resume ID")
	}
	if o.file != "" {
		text, err := readText(cmd, o.file)
		if err != nil {
			return p, err
		}
		if p, err = plan.Parse(text); err != nil {
			return p, o.inFile(err)
		}
	}
	o.settings.Goal = goal
	p = o.settings.Or(p).Or(plan.Defaults())
	return p, p.Check()
}

func (o *runOptions) inFile(err error) error {
	if err == nil || o.file == "" || o.file == "-" {
		return err
	}
	return fmt.Errorf("%s: %w", o.file, err)
}
