//go:build interop

package agents_test

import (
	"testing"

	"factbus/localstack/stack"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func TestTypeScriptClientOnOneMachine(t *testing.T) {
	shell := outside.Node(t, harness.Serve(t).URL)
	callEveryTool(t, shell.With("FACTBUS_KEY="+shell.Output("factbus", "keys", "create", "--role", "admin")))
}

func TestTypeScriptClientOnTheStack(t *testing.T) {
	local := stack.For(t, stack.Options{})
	callEveryTool(t, outside.Node(t, local.URL).With("FACTBUS_KEY="+local.AdminKey))
}

func callEveryTool(t *testing.T, admin drive.Shell) {
	agent := admin.With("FACTBUS_KEY=" + admin.Output("factbus", "keys", "create", "agents"))
	for _, transport := range []string{"http", "stdio"} {
		t.Run(transport, func(t *testing.T) {
			admin.For(t).Run(`{"type": "object", "required": ["pr"]}`, "factbus", "schemas", "put", "review."+transport, "-").Expect(0)
			agent.For(t).Run("", "node", "tests/interop/agents/testdata/mcp-client.cjs", transport).Expect(0, "called 9 tools")
		})
	}
}
