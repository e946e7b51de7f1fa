package aws

import (
	"bytes"
	"testing"

	"factbus/localstack/stack"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

// This is the restore that docs/aws.md describes, into a stack with other parameters.
func TestWorkGoesOnInANewStackAfterARestore(t *testing.T) {
	old, fresh := stack.For(t, stack.Options{NoSweeper: true}), stack.For(t, stack.Options{Parameters: map[string]string{"Shards": "6", "Paced": "true"}})
	t.Setenv("FACTBUS_URL", old.BusURL(old.AgentKey))
	worker := Connect(t, Types("restored"))
	held, waiting := worker.Publish("restored", nil), worker.Publish("restored", nil)
	worker.Act("claim", held, nil).Want(t, 200)

	backup, err := harness.Command(old.Moto.Env(), "export", "--dynamodb", "Table").Output()
	if err != nil {
		t.Fatal(err)
	}
	restore := harness.Command(fresh.Moto.Env(), "import", "--dynamodb", "Table")
	restore.Stdin = bytes.NewReader(backup)
	if output, err := restore.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	t.Setenv("FACTBUS_URL", fresh.BusURL(old.AgentKey))
	events := worker.Subscribe()
	worker.Act("resolve", held, nil).Want(t, 200)
	events.Event("fact_available", waiting)
}
