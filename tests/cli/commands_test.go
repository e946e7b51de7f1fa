package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/infra/checkout"
	"factbus/shared/protocol"
	"factbus/tests/harness"
)

func TestPublishAndRead(t *testing.T) {
	u := newUser(t)
	watch := u.Start("factbus", "watch", "code.*", "--count", "2", "--json")
	watch.AwaitLog("Watching", 1)
	u.output("publish", "unwatched")
	root := u.output("publish", "code.review", `{"pr": 42}`, "--kind", "request", "-c", "review", "--priority", "1", "--ttl", "1h")
	child := u.output("publish", "code.note", "--text", "red\x1b[31m\ttab\nline", "--parent", root, "--mode", "broadcast")

	f := u.fact(root)
	same(t, [...]any{string(f.Payload), f.Kind, f.Priority, f.TTLSeconds}, [...]any{`{"pr":42}`, protocol.Request, 1, 3600.0})
	watch.Expect(0, root, child)
	same(t, strings.Contains(watch.Stdout.String(), "unwatched"), false)
	u.run("get", root).Expect(0, "code.review", "review", `{"pr":42}`)
	u.run("tree", root).Expect(0, "└─ "+child)
	u.run("query", "code.*", "--limit", "1").Expect(0, child, "newest 1")
	same(t, len(u.facts("query", "--parent", root)), 1)
	same(t, u.output("query", "none", "--json"), "[]")
	for _, args := range [][]string{{"query"}, {"get", child}, {"tree", root}} {
		same(t, strings.Contains(u.output(args...), "\x1b"), false)
	}
}

func TestDeadLettersComeBack(t *testing.T) {
	u := newUser(t)
	u.script("job", "[ $FACTBUS_ATTEMPT = 2 ] && echo mended")
	u.run("ask", "--attempts", "1", "job", "x").Expect(2)
	id := u.facts("dead-letters")[0].ID
	u.run("dead-letters").Expect(0, id, "attempts_exhausted", "exit status 1")
	u.run("redispatch", "missing", id).Expect(1, "there is no fact", id)
	same(t, u.output("get", "--wait", id), "mended")
	u.run("cancel", u.output("publish", "unwanted")).Expect(0, "dead")
}

func TestSchemas(t *testing.T) {
	u := newUser(t)
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte("\uFEFF{\"required\": [\"pr\"],\r\n\"properties\": {\"pr\": {\"type\": \"integer\"}}}\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.run("schemas", "put", "code/review", file, "--version", "2.0.0").Expect(0)
	u.run("schemas").Expect(0, "code/review", "2.0.0")
	u.run("schemas", "get", "code/review").Expect(0, "pr", "integer")
	u.run("schemas", "validate", "code/review", `{"pr": 1}`).Expect(0, "valid")
	u.run("schemas", "validate", "code/review", `{}`, "--json").Expect(1, `"valid":false`)
	u.run("publish", "code/review", "{}").Expect(1, "pr")
}

func TestKeysReachNestedCommandsAndNoLog(t *testing.T) {
	u := newUser(t)
	admin := decode[protocol.Key](t, u.output("keys", "create", "--role", "admin", "--json")).Secret
	key := decode[protocol.Key](t, u.output("keys", "create", "--key", admin, "--json"))
	u.run("claws").Expect(1, "FACTBUS_KEY")
	u.run("dead-letters", "--key", key.Secret).Expect(1, "admin")
	u.script("inner", "echo deep", "--key", key.Secret)
	outer := u.script("outer", "factbus ask inner x", "--url", u.bus.URL+"/k/"+key.Secret)
	same(t, u.With("FACTBUS_KEY="+key.Secret).Output("factbus", "ask", "outer", "x"), "deep")

	u.output("keys", "revoke", key.ID, "--key", admin)
	outer.Expect(1, "revoked")
	same(t, strings.Contains(outer.Stderr.String(), key.Secret), false)
}

func TestErrorsSayWhatToDoNext(t *testing.T) {
	u := newUser(t)
	stopped := harness.Serve(t)
	same(t, stopped.Stop(), nil)
	for _, command := range []string{"query", "export"} {
		u.run(command, "--url", stopped.URL).Expect(1, "no bus answers", "factbus serve")
	}
	u.run("get").Expect(1, "factbus get ID")
	u.run("publish", "t", "hello").Expect(1, "not valid JSON", `{"text":"hello"}`)
	u.run("publish", "t", "[]").Expect(1, "must be an object")
	u.Run("\xff\xfe{\x00}\x00", "factbus", "publish", "t", "-").Expect(1, "save it as UTF-8")
	u.run("query", "--state", "done").Expect(1, "resolved")
}

func TestCompletionOffersWhatIsLive(t *testing.T) {
	u := newUser(t)
	u.script("shout", "cat")
	u.run("__complete", "ask", "").Expect(0, "shout\n")
	u.run("__complete", "query", "--state", "").Expect(0, "claimed\n")
}

func TestOpenClawInit(t *testing.T) {
	u := newUser(t)
	example, err := os.ReadFile(checkout.Path("examples", "team", "openclaw.json"))
	same(t, err, nil)
	printed := u.run("openclaw", "init", "--url", "http://127.0.0.1:28080", "researcher=research", "coder=code", "writer=write,review",
		"--bind", "researcher=telegram:research", "--bind", "coder=discord", "--bind", "writer=slack")
	printed.Expect(0, "--openclaw writer --capability write,review")
	same(t, printed.Stdout.String(), string(example))

	keyed := u.run("openclaw", "init", "--url", u.bus.URL+"/k/sesame", "a=it's")
	keyed.Expect(0, "Bearer ${FACTBUS_KEY}", `--capability 'it'\''s'`)
	same(t, strings.Contains(keyed.Stdout.String()+keyed.Stderr.String(), "sesame"), false)
	u.run("openclaw", "init", "a", "a", "B c", "--bind", "z=slack").Expect(1, "named twice", "lowercase", "an agent of the team")
}

func TestEveryTimeIsReadAsServeReadsIt(t *testing.T) {
	u := newUser(t)
	u.script("job", "cat", "--timeout", "2d", "--lease", "60", "--grace", "0.5d")
	same(t, u.output("ask", "--timeout", "1d", "job", "x"), "x")
	same(t, u.fact(u.output("ask", "-d", "--ttl", "7d", "job", "x")).TTLSeconds, 7*86400.0)
	same(t, u.fact(u.output("publish", "later", "--delay", "8d")).State, protocol.Created)
	u.run("run", "--timeout", "2d", "a goal").Expect(1, "at most 24h")
	for _, bad := range []string{"soon", "NaN", "-1d"} {
		u.run("ask", "--timeout="+bad, "job", "x").Expect(1, "a time such as")
	}
}
