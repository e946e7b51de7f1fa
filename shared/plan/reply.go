package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// This file reads what programs and models give.

// ParseJSON reads and checks a plan in a payload.
func ParseJSON(text []byte) (p Plan, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&p); err != nil {
		return p, err
	}
	return p, p.Check()
}

// WithSteps returns the plan with the steps in a planner's reply, which may use only the live capabilities.
func (p Plan) WithSteps(reply string, live []string) (Plan, error) {
	var planned struct{ Steps []Step }
	if err := readJSON(reply, &planned); err != nil {
		return p, err
	}
	if count := len(planned.Steps); count == 0 || count > p.Limit {
		return p, fmt.Errorf(`"steps" must list from 1 to %d steps, not %d`, p.Limit, count)
	}
	p.Steps = planned.Steps
	for i := range p.Steps {
		p.Steps[i].Review = nil // that is not the planner's to waive
	}
	if err := p.Check(); err != nil {
		return p, err
	}
	return p, Plan{Steps: p.Steps, Reviewer: Nobody, Writer: Nobody}.CheckOffered(live)
}

// Verdict is a reviewer's word on a result.
type Verdict struct {
	Approved bool
	Reasons  string
}

// ReadVerdict reads a reviewer's reply. One that does not say clearly is an error, and never an approval.
func ReadVerdict(reply string) (Verdict, error) {
	var said struct {
		Approved *bool
		Reasons  json.RawMessage // text, or often a list
	}
	if err := readJSON(reply, &said); err != nil {
		return Verdict{}, err
	}
	if said.Approved == nil {
		return Verdict{}, errors.New(`"approved" must be true or false`)
	}
	reasons := string(said.Reasons)
	_ = json.Unmarshal(said.Reasons, &reasons) // what is not text stays as its JSON
	return Verdict{*said.Approved, reasons}, nil
}

var (
	thinking = regexp.MustCompile(`(?s)^\s*<think>.*?</think>`)
	// No JSON string holds a line break, so a fence that starts a line is not within one.
	fenced = regexp.MustCompile("(?ms)^[ \t]*```\\w*\\s*(\\{.*)")
)

// readJSON reads the first object in a reply, or in its Markdown fence, whatever words stand around it.
func readJSON(reply string, into any) error {
	reply = thinking.ReplaceAllString(reply, "")
	if fence := fenced.FindStringSubmatch(reply); fence != nil {
		reply = fence[1]
	}
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return errors.New("it holds no JSON object")
	}
	err := json.NewDecoder(strings.NewReader(reply[start:])).Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q may not be a JSON %s", strings.ToLower(mismatch.Field), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("its JSON is broken: %w", err)
	}
	return nil
}
