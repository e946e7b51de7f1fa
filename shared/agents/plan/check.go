package plan

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var stepID = regexp.MustCompile(`^[\pL\pN_.-]+$`)

// Check finds the first mistake in a plan.
func (p Plan) Check() error {
	switch {
	case strings.TrimSpace(p.Goal) == "" && len(p.Steps) == 0:
		return errors.New("a plan needs a goal or steps")
	case len(p.Steps) > MaxSteps:
		return p.Steps[MaxSteps].mistake("", "a plan has at most %d steps", MaxSteps)
	}
	if err := p.checkSettings(); err != nil {
		return err
	}
	steps := map[string]Step{}
	for i, s := range p.Steps {
		_, taken := steps[s.ID]
		switch {
		case !stepID.MatchString(s.ID) || utf8.RuneCountInString(s.ID) > 40:
			return atLine(s.line("id"), fmt.Errorf("step %d needs an id of up to 40 letters, digits, dots, - and _, not %.50q", i+1, s.ID))
		case taken:
			return s.mistake("id", "another step has the same id")
		case s.Capability == "":
			return s.mistake("capability", "it needs a capability")
		case strings.TrimSpace(s.Task) == "":
			return s.mistake("task", "it needs a task")
		}
		steps[s.ID] = s
	}
	sound := map[string]bool{}
	for _, s := range p.Steps {
		if err := checkNeeds(s, nil, steps, sound); err != nil {
			return err
		}
	}
	return nil
}

func (p Plan) checkSettings() error {
	switch {
	case p.Retries != nil && (*p.Retries < 0 || *p.Retries > MaxRetries):
		return fmt.Errorf("retries must be from 0 to %d", MaxRetries)
	case p.Limit < 0 || p.Limit > MaxSteps:
		return fmt.Errorf("max_steps must be from 1 to %d", MaxSteps)
	}
	return nil
}

// checkNeeds walks down from a step, which was reached along a path.
func checkNeeds(s Step, path []string, steps map[string]Step, sound map[string]bool) error {
	if sound[s.ID] {
		return nil
	}
	path = append(path, s.ID)
	for _, id := range s.Needs {
		needed, known := steps[id]
		if !known {
			return s.mistake("needs", "it needs %.50q, and no step has that id", id)
		}
		if i := slices.Index(path, id); i >= 0 {
			return s.mistake("needs", "it is part of a cycle: %s needs %s", strings.Join(path[i:], " needs "), id)
		}
		if err := checkNeeds(needed, path, steps, sound); err != nil {
			return err
		}
	}
	sound[s.ID] = true
	return nil
}

func (s Step) line(field string) int { return cmp.Or(s.lines[field], s.lines[""]) }

func (s Step) mistake(field, format string, args ...any) error {
	return atLine(s.line(field), fmt.Errorf("step %s: %s", s.ID, fmt.Sprintf(format, args...)))
}

func atLine(line int, err error) error {
	if line == 0 || err == nil {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}
