package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"factbus/shared/host/settings"
	"factbus/shared/protocol"
)

// takes checks the number of arguments, and says what they should be. A negative most is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("the usage is `%s`; see %s --help", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

// optional adds a flag whose absence leaves the choice to the bus.
func optional[T any](flags *pflag.FlagSet, value **T, name, usage string, parse func(string) (T, error)) {
	flags.Func(name, usage, func(text string) error {
		parsed, err := parse(text)
		*value = &parsed
		return err
	})
}

func parseSeconds(text string) (float64, error) {
	d, err := settings.ParseTime(text)
	return d.Seconds(), err
}

func addTimeFlag(flags *pflag.FlagSet, value *time.Duration, name string, usual time.Duration, usage string) {
	if *value = usual; usual != 0 {
		usage += fmt.Sprintf(" (default %s)", usual)
	}
	flags.Func(name, usage, func(text string) (err error) {
		*value, err = settings.ParseTime(text)
		return err
	})
}

// parseFraction refuses NaN too, which JSON cannot carry.
func parseFraction(text string) (float64, error) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 0 && n <= 1 {
		return n, nil
	}
	return 0, fmt.Errorf("%q is not a number from 0 to 1", text)
}

func addFractionFlag(flags *pflag.FlagSet, value *float64, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		*value, err = parseFraction(text)
		return err
	})
}

// offerChoices completes a flag's value in a shell.
func offerChoices[T ~string](cmd *cobra.Command, flag string, choices []T) {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func addFilterFlags(cmd *cobra.Command, f *protocol.Filter) {
	flags := cmd.Flags()
	flags.SortFlags = false // these read as one sentence
	flags.StringSliceVarP(&f.CapabilityOffer, "capability", "c", nil, "facts that need one of these `capabilities`")
	flags.StringSliceVar(&f.DomainInterests, "domain", nil, "or that have one of these domain `tags`")
	flags.StringSliceVarP(&f.TypePatterns, "type", "t", nil, "or whose type matches one of these `globs`")
	flags.StringSliceVar(&f.SubjectKeyPatterns, "subject", nil, "only if any subject key matches one of these `globs`")
	flags.IntSliceVar(&f.PriorityRange, "priority-range", nil, "only if the priority is within `low,high`")
	flags.Func("kind", "only of these semantic `kinds`", func(text string) error {
		for kind := range strings.SplitSeq(text, ",") {
			f.Kinds = append(f.Kinds, protocol.Kind(kind))
		}
		return nil
	})
	optional(flags, &f.MinRank, "min-rank", "only of this epistemic `rank` or more, from -3 to 2", strconv.Atoi)
	addFractionFlag(flags, &f.MinConfidence, "min-confidence", "only of this `confidence` or more")
	f.ExcludeSuperseded = flags.Bool("exclude-superseded", true, "leave out superseded facts")
	offerChoices(cmd, "kind", protocol.Kinds)
}

func addGroupFlag(flags *pflag.FlagSet, group *string) {
	flags.StringVar(group, "group", "", "the `name` of its group, such as a customer; groups take turns at a capability (default: its parent's)")
}

// addDraftFlags adds what both ask and publish may set on a fact.
func addDraftFlags(flags *pflag.FlagSet, d *protocol.Draft) {
	addTaskFlags(flags, d)
	flags.StringVar(&d.ParentID, "parent", "", "the parent fact's `id` (default: the task of the worker that runs this command)")
	flags.StringSliceVar(&d.After, "after", nil, "hold it until the facts with these `ids` are resolved")
}

// addTaskFlags adds those that name no other fact.
func addTaskFlags(flags *pflag.FlagSet, d *protocol.Draft) {
	optional(flags, &d.Priority, "priority", "the `priority`, from 0, the most urgent, to 7 (default 3)", strconv.Atoi)
	optional(flags, &d.TTLSeconds, "ttl", "the `duration` for which it may wait unclaimed (default 7d for a request or a task that needs a capability, else 5m)", parseSeconds)
	optional(flags, &d.MaxAttempts, "attempts", "the `number` of failures after which it is dead (default 3)", strconv.Atoi)
	optional(flags, &d.MaxDepth, "max-depth", "the `depth` that its tree may reach (default 16)", strconv.Atoi)
	flags.StringSliceVar(&d.DomainTags, "domain", nil, "domain `tags`")
	addGroupFlag(flags, &d.Group)
	addBudgetFlag(flags, &d.BudgetTokens)
}
