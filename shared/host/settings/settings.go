// Package settings declares what an operator may set, once for both homes.
// Each flag --some-name is also the environment variable FACTBUS_SOME_NAME.
package settings

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

const day = 24 * time.Hour

// PolicyFlags declares a flag for each field of the policy, with its present value as the default.
func PolicyFlags(p *rules.Policy) *flag.FlagSet {
	flags := flag.NewFlagSet("policy", flag.ContinueOnError)
	flags.Var(count{&p.PublishRate, 0}, "rate-limit", "`facts` a second that one claw may publish, in bursts of four times that; 0 for no limit")
	flags.Var(span{&p.Lease, protocol.MaxLeaseSeconds * time.Second}, "lease", "the `time` that a claim lasts unless it asks for another")
	flags.Var(span{&p.KeepFacts, 36500 * day}, "keep-facts", "the `time` that a fact is kept after its end")
	flags.Var(span{&p.KeepClaws, 36500 * day}, "keep-claws", "the `time` that a silent claw is kept")
	flags.Var(count{&p.ConsensusQuorum, 1}, "consensus-quorum", "the `votes` that make a consensus")
	flags.Var(count{&p.RefutationQuorum, 1}, "refutation-quorum", "the `votes` that refute a fact")
	flags.Var(schemaMode{&p.Schemas}, "schemas", "the `mode` for a type without a schema: open, warn or strict")
	flags.BoolVar(&p.Paced, "paced", p.Paced, "offer each task to one claw at a time")
	return flags
}

// Variable is the name of a flag's environment variable.
func Variable(flagName string) string {
	return "FACTBUS_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

// SetFromEnvironment gives a flag its variable's value, if that is not empty.
func SetFromEnvironment(name string, set func(string) error) error {
	text := strings.TrimSpace(os.Getenv(Variable(name)))
	if text == "" {
		return nil
	}
	if err := set(text); err != nil {
		return fmt.Errorf("%s=%q: %w", Variable(name), text, err)
	}
	return nil
}

// PolicyFromEnvironment is the policy of a process that has no flags.
func PolicyFromEnvironment() (policy rules.Policy, err error) {
	policy = rules.DefaultPolicy()
	PolicyFlags(&policy).VisitAll(func(f *flag.Flag) { err = errors.Join(err, SetFromEnvironment(f.Name, f.Value.Set)) })
	return policy, err
}

type count struct {
	value *int
	least int
}

func (c count) String() string { return strconv.Itoa(*c.value) }

func (c count) Set(text string) (err error) {
	if *c.value, err = strconv.Atoi(text); err != nil || *c.value < c.least {
		return fmt.Errorf("it must be a whole number of at least %d", c.least)
	}
	return nil
}

// span is a duration that may also be given in days, or as plain seconds.
type span struct {
	value   *time.Duration
	longest time.Duration
}

func (s span) String() string { return formatSpan(*s.value) }

func formatSpan(d time.Duration) string {
	if d%day == 0 {
		return fmt.Sprintf("%dd", d/day)
	}
	return d.String()
}

// ParseTime reads a length of time as every flag does: as Go writes one, in days, or as plain seconds.
func ParseTime(text string) (time.Duration, error) {
	number, inDays := strings.CutSuffix(text, "d")
	if n, err := strconv.ParseFloat(number, 64); err == nil && n >= 0 {
		if inDays {
			n *= day.Seconds()
		}
		return rules.Duration(n), nil
	}
	if d, err := time.ParseDuration(text); err == nil && d >= 0 {
		return d, nil
	}
	return 0, errors.New("it must be a time such as 90s, 15m or 7d")
}

func (s span) Set(text string) (err error) {
	if *s.value, err = ParseTime(text); err != nil || *s.value < time.Second || *s.value > s.longest {
		return fmt.Errorf("it must be a time such as 90s, 15m or 7d, from 1s to %s", formatSpan(s.longest))
	}
	return nil
}

type schemaMode struct{ value *rules.SchemaMode }

func (m schemaMode) String() string { return string(*m.value) }

func (m schemaMode) Set(text string) error {
	*m.value = rules.SchemaMode(text)
	if !slices.Contains([]rules.SchemaMode{rules.SchemasOpen, rules.SchemasWarn, rules.SchemasStrict}, *m.value) {
		return errors.New("it must be open, warn or strict")
	}
	return nil
}
