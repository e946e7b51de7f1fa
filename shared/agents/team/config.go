package team

import (
	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

const serverPrefix = "bus-"

type object = map[string]any

// Config is the team's part of openclaw.json. With keyed set, OpenClaw reads the key from its own FACTBUS_KEY, so the file holds no secret.
//
// OpenClaw cannot give an MCP server to one agent. So each member has a server, and is denied those of the others.
func (t Team) Config(busURL string, keyed bool) []byte {
	entries, servers, bindings := object{}, object{}, []object{}
	for _, m := range t {
		server := object{"url": m.url(busURL), "transport": "streamable-http", "requestTimeoutMs": 3 * protocol.MaxWaitSeconds * 1000}
		if keyed {
			server["headers"] = object{"Authorization": "Bearer ${FACTBUS_KEY}"}
		}
		servers[serverPrefix+m.Agent] = server
		entries[m.Agent] = object{"workspace": "~/.openclaw/workspace-" + m.Agent, "tools": object{"deny": t.toolsOfOthers(m)}}
		for _, match := range m.Bindings {
			bindings = append(bindings, object{"agentId": m.Agent, "match": match})
		}
	}
	config := object{"agents": object{"ownership": "explicit", "entries": entries}, "mcp": object{"servers": servers}}
	if len(bindings) > 0 {
		config["bindings"] = bindings
	}
	text := jsontext.Value(jsonio.Encode(config))
	_ = text.Indent(jsontext.WithIndent("  ")) // it was just encoded
	return text
}

func (t Team) toolsOfOthers(m *Member) (globs []string) {
	for _, other := range t {
		if other != m {
			globs = append(globs, serverPrefix+other.Agent+"__*")
		}
	}
	return globs
}
