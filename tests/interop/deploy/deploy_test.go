//go:build interop

// Package deploy runs the deploy script with its real builds. Scripts stand in for the AWS and SAM CLIs, and moto for the table.
package deploy

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"factbus/infra/checkout"
	"factbus/infra/template"
	"factbus/localstack/moto"
)

const standInForAWS = `case "$*" in
	"configure get region") exit 1 ;;
	sts*) [ -n "$AWS_ACCESS_KEY_ID" ] && echo 123456789012 ;;
	lambda*) echo 10 ;;
	apigateway*) echo 1250 ;;
	*StackStatus*) echo "$STATUS" ;;
	*Url*) echo http://127.0.0.1:1 ;;
	*Table*) echo deployed ;;
	*Shards*) echo 8 ;;
esac`

// deploy runs the script with no other programs in reach than those that it needs.
func deploy(t *testing.T, standIns map[string]string, env []string, parameters ...string) (string, error) {
	bin := t.TempDir()
	for _, name := range []string{"bash", "go", "git", "dirname", "basename", "sed", "grep", "rm", "mkdir", "cp", "gcc", "as", "ld"} {
		if path, err := exec.LookPath(name); err == nil {
			if err := os.Symlink(path, filepath.Join(bin, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, script := range standIns {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(checkout.Path("infra", "deploy"), parameters...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "AWS_") }), append(env, "PATH="+bin)...)
	output, err := command.CombinedOutput()
	return string(output), err
}

var bothTools = map[string]string{"aws": standInForAWS, "sam": `echo "sam $*"`}

func TestDeployNamesWhatIsMissingBeforeItStarts(t *testing.T) {
	signedIn := []string{"AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=local"}
	for name, c := range map[string]struct {
		tools                  map[string]string
		env, parameters, wants []string
	}{
		"tools":       {wants: []string{"sam is not installed", "aws is not installed"}},
		"credentials": {tools: bothTools, wants: []string{"no AWS region", "no credentials"}},
		"a typo":      {bothTools, signedIn, []string{"Shard=8"}, []string{"Shard=8 is not Name=value"}},
		"a quota":     {bothTools, signedIn, []string{"RequestsPerSecond=2000"}, []string{"burst of 1250"}},
		"a leftover":  {bothTools, append(signedIn, "STATUS=ROLLBACK_COMPLETE"), nil, []string{"sam delete"}},
		"shards":      {bothTools, signedIn, []string{"Shards=4"}, []string{"has 8 shards"}},
	} {
		output, err := deploy(t, c.tools, c.env, c.parameters...)
		for _, want := range c.wants {
			if err == nil || !strings.Contains(output, want) || strings.Contains(output, "Deploying") {
				t.Errorf("%s: want a failure that says %q, got %v:\n%s", name, want, err, output)
			}
		}
	}
}

func TestDeployBuildsEachFunctionAndMakesKeysOnce(t *testing.T) {
	env := moto.For(t).Env()
	// Nothing is deployed, so the doctor must find no bus.
	first, err := deploy(t, bothTools, env, "Shards=8", "Paced=")
	want := `(?s)only 10 functions.*sam deploy .*--on-failure DELETE .*--parameter-overrides Shards="8" Paced=""\n.*admin key.*fbk_.*busUrl: http://127.0.0.1:1/k/fbk_\w+\n.*key +FAILED`
	if err == nil || !regexp.MustCompile(want).MatchString(first) {
		t.Fatalf("%v\n%s", err, first)
	}
	if again, err := deploy(t, bothTools, env); strings.Contains(again, "fbk_") || strings.Contains(again, "overrides") || !strings.Contains(again, "keeps its keys") {
		t.Errorf("an upgrade: %v\n%s", err, again)
	}
	declared, err := template.Read(nil)
	if err != nil {
		t.Fatal(err)
	}
	functions, err := declared.Functions()
	if err != nil {
		t.Fatal(err)
	}
	for name, f := range functions {
		binary, err := elf.Open(checkout.Path(f.CodeURI, "bootstrap"))
		if err != nil {
			t.Fatal(err)
		}
		if binary.Machine != elf.EM_AARCH64 || binary.Section(".interp") != nil {
			t.Errorf("%s is not a static arm64 binary", name)
		}
		_ = binary.Close()
	}
}
