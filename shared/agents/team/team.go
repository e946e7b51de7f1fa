// Package team writes the OpenClaw config by which each agent of one gateway has an identity of its own on the bus.
package team

import (
	"fmt"
	"regexp"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/transport/mcpbus"
)

// Member is one agent of a gateway.
type Member struct {
	Agent        string
	Capabilities []string
	Bindings     []Match
}

// Match is a channel, or one account on it, whose chats go to a member.
type Match struct {
	Channel string `json:"channel"`
	Account string `json:"accountId,omitzero"`
}

var agentID = regexp.MustCompile(`^[a-z0-9]+([_-][a-z0-9]+)*$`)

// OpenClaw cuts the name of an MCP server at 30 characters, and a denial would then miss it.
const longestAgentID = 30 - len(serverPrefix)

// Team is the agents of one gateway.
type Team []*Member

// Add reads AGENT, or AGENT=CAPABILITY,…
func (t *Team) Add(text string) error {
	agent, offered, _ := strings.Cut(text, "=")
	if !agentID.MatchString(agent) || len(agent) > longestAgentID {
		return fmt.Errorf("an agent's id is up to %d lowercase letters and digits, with single - or _ between them, not %q", longestAgentID, agent)
	}
	if t.find(agent) != nil {
		return fmt.Errorf("%s is named twice; list its capabilities once, as %[1]s=one,two", agent)
	}
	*t = append(*t, &Member{Agent: agent, Capabilities: strings.FieldsFunc(offered, func(r rune) bool { return r == ',' || r == ' ' })})
	return nil
}

// Bind reads AGENT=CHANNEL, or AGENT=CHANNEL:ACCOUNT.
func (t Team) Bind(text string) error {
	agent, target, _ := strings.Cut(text, "=")
	channel, account, _ := strings.Cut(target, ":")
	member := t.find(agent)
	if member == nil || channel == "" {
		return fmt.Errorf("a binding is AGENT=CHANNEL or AGENT=CHANNEL:ACCOUNT, for an agent of the team, not %q", text)
	}
	member.Bindings = append(member.Bindings, Match{channel, account})
	return nil
}

func (t Team) find(agent string) *Member {
	for _, m := range t {
		if m.Agent == agent {
			return m
		}
	}
	return nil
}

// url gives a member with no capabilities only its own outcomes, where an empty filter would give it everybody's tasks.
func (m *Member) url(busURL string) string {
	claw := protocol.ConnectRequest{Name: m.Agent, Filter: protocol.Filter{CapabilityOffer: m.Capabilities}}
	if len(m.Capabilities) == 0 {
		claw.TypePatterns = []string{m.Agent + ".*"}
	}
	return mcpbus.URL(busURL, claw)
}

// WorkCommand is the shell command that wakes the member for its tasks, or "" if it offers nothing.
func (m *Member) WorkCommand(busURL string) string {
	if len(m.Capabilities) == 0 {
		return ""
	}
	return fmt.Sprintf("factbus work --url %s --openclaw %s --capability %s", quoted(busURL), m.Agent, quoted(strings.Join(m.Capabilities, ",")))
}

var plainWord = regexp.MustCompile(`^[\w.,:/-]+$`)

func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
