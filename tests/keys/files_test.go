package keys

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"factbus/shared/protocol"
	"factbus/shared/worker"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/filecheck"
)

func TestAKeyNamesOnlyABlobThatItUploadedOrMaySee(t *testing.T) {
	v := newVictim(t, Unique())
	naming := func(k key, through string) Reply {
		file := v.file
		file.FactID = through
		return k.connect(t, nil).post("/facts", With(task(v.shared, "hello"), Obj{"files": []protocol.File{file}}))
	}
	agent := newKey(t, v.space, protocol.Agent, "")
	naming(agent, "").Want(t, 422)
	naming(agent, v.facts[3]).Want(t, 422) // which has no file
	naming(agent, v.facts[1]).Want(t, 201)
	agent.call(t, "POST", "/blobs/"+v.file.BlobID+"/finish", nil).Want(t, 404)
	for _, stranger := range []key{newKey(t, v.space, protocol.Caller, v.shared), newKey(t, Unique(), protocol.Admin, "")} {
		naming(stranger, v.facts[1]).Want(t, 422)
	}
}

func TestAWorkersKeyPassesOnTheFilesOfItsInputs(t *testing.T) {
	v := newVictim(t, Unique())
	capability := Unique()
	drive.Work(t, newKey(t, v.space, protocol.Worker, capability, Obj{"may_ask": []string{capability}}).client(t), capability, 1, func(_ context.Context, task *worker.Task) (protocol.JSON, error) {
		task.AttachFiles(task.Attachments...)
		return nil, nil
	})
	out := t.TempDir()
	v.shell(t).Output("factbus", "ask", "--wait", "--attempts", "1", "--input", v.facts[1], "--output", out, capability, "x")
	filecheck.Holds(t, out, map[string]string{"file": mark})
}

func TestNarrowKeysCarryFilesAndLongPayloadsThroughAJoin(t *testing.T) {
	space, dir, long := Unique(), t.TempDir(), strings.Repeat("long", 50_000)
	filecheck.Write(t, dir, map[string]string{"a": "text"})
	newKey(t, space, protocol.Worker, "first").shell(t).Worker("--capability", "first", "--", "sh", "-c", `cp "$FACTBUS_FILES"/a "$FACTBUS_OUTPUT"/b; cat`)
	newKey(t, space, protocol.Worker, "second").shell(t).Worker("--capability", "second", "--", "sh", "-c", `cat "$FACTBUS_FILES"/b -`)
	caller := newKey(t, space, protocol.Caller, "first,second").shell(t)
	first := caller.Run(long, "factbus", "ask", "--wait", "-d", "--file", filepath.Join(dir, "a"), "first")
	got := caller.Output("factbus", "ask", "--wait", "--after", strings.TrimSpace(first.Stdout.String()), "second", "x")
	if !strings.HasPrefix(got, "text") || !strings.Contains(got, long) {
		t.Errorf("got %d bytes: %.300s", len(got), got)
	}
}
