// Package examples runs those of the examples that need no outside program but git.
package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

// A project is a repository whose branch next is ahead, a bus, and a scripted model.
type project struct {
	drive.Shell
	t          *testing.T
	repo, data string
	bus        *harness.Bus

	mu    sync.Mutex
	asked map[string]int // by what the model was told to be
	hold  func(role string)
}

// newProject's first commit on next has a diff of a megabyte.
func newProject(t *testing.T, commits int, hold func(role string)) *project {
	t.Parallel()
	p := &project{t: t, repo: t.TempDir(), data: t.TempDir(), asked: map[string]int{}, hold: hold}
	p.bus = harness.Serve(t, "--data", p.data)
	p.Shell = drive.On(t, p.bus.URL).With("MODEL=scripted", "MODEL_URL="+outside.Model(t, p.reply), "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	p.git(`git init -qb main && git commit -qm start --allow-empty && git switch -qc next && seq 150000 >large`)
	for i := range commits {
		p.git(fmt.Sprintf(`echo %d >>small && git add . && git commit -qm "Change %[1]d"`, i))
	}
	p.git(`git switch -q main`)
	p.Shell = p.With("GIT_TRACE=" + filepath.Join(p.repo, ".git", "trace"))
	return p
}

func (p *project) staffed() *project {
	p.Start("examples/review/workers.sh", p.repo).AwaitLog("ready for work", 6)
	return p
}

func (p *project) git(line string) string { return p.Output("sh", "-c", `cd "$0" && `+line, p.repo) }

func (p *project) reply(c outside.Conversation) outside.Reply {
	role := "writer"
	if strings.HasPrefix(c.System, "Review") {
		role = "reviewer"
	}
	p.mu.Lock()
	p.asked[role]++
	p.mu.Unlock()
	p.hold(role)
	return outside.Reply{Text: fmt.Sprintf("The %s read %d lines.", role, strings.Count(c.User, "\n"))}
}

func (p *project) expectCounts(reviews, notes, merges int) {
	p.t.Helper()
	trace, _ := os.ReadFile(filepath.Join(p.repo, ".git", "trace"))
	p.mu.Lock()
	defer p.mu.Unlock()
	if got, want := [...]int{p.asked["reviewer"], p.asked["writer"], strings.Count(string(trace), "git merge --quiet")}, [...]int{reviews, notes, merges}; got != want {
		p.t.Errorf("reviews, notes and merges: got %v, want %v", got, want)
	}
}

func TestReviewsStopAtTheBudget(t *testing.T) {
	p := newProject(t, 4, func(string) {}).staffed()
	p.Run("", "factbus", "ask", "--budget", "5k", "review-commits", "main..next").Expect(0, "Change 0\nbugs: The reviewer read 1500", "Change 3\nbugs:", "\nstyle: ")
	p.expectCounts(12, 0, 0)
	p.Run("", "factbus", "ask", "--budget", "600", "review-commits", "main..next").Expect(2, "budget")
	p.expectCounts(12+6, 0, 0)
}

func TestNothingIsMergedAfterANo(t *testing.T) {
	p := newProject(t, 1, func(string) {}).staffed()
	ask := p.Start("factbus", "ask", "nightly", "next")
	p.Output("factbus", "answer", p.AwaitQuestion("Merge next?"), "no: not on a Friday")
	ask.Expect(0, "next was not merged")
	p.expectCounts(3, 0, 0)
}

func TestTheNightlyRunRepeatsNothingWhateverIsKilled(t *testing.T) {
	reached, goOn := make(chan string, 16), make(chan struct{})
	p := newProject(t, 2, func(role string) {
		reached <- role
		select {
		case <-goOn:
		case <-t.Context().Done():
		}
	})
	for capabilities, role := range map[string]string{"review-bugs,review-security,review-style": "Review", "announce": "Write"} {
		p.Start("sh", "-c", `exec factbus work --chat $MODEL_URL --model $MODEL -n 3 --capability $0 --system $1`, capabilities, role)
	}
	var parents []*drive.Process
	killAll := func() {
		for _, parent := range parents {
			parent.Signal(syscall.SIGKILL)
		}
		p.bus.Kill()
		p.bus = harness.Serve(t, "--data", p.data, "--listen", strings.TrimPrefix(p.bus.URL, "http://"))
		parents = nil
		for capability, script := range map[string]string{"nightly": "nightly.sh", "review-commits": "review.sh"} {
			parents = append(parents, p.Worker("--capability", capability, "--lease", "2s", "--", "sh", "-c", `here=$PWD; cd "$0"; exec "$here/examples/review/$1"`, p.repo, script))
		}
	}
	pass := func(calls int) {
		for range calls {
			<-reached
		}
		drive.Eventually(t, "a parent has said that it waits", func() bool {
			return strings.Contains(p.Output("factbus", "query", "--json"), "waits_for")
		})
		killAll()
		for range calls {
			goOn <- struct{}{}
		}
	}

	p.Output("factbus", "schedule", "add", "nightly", "--cron", "0 2 * * *", "--tz", "Europe/Berlin", "--budget", "500k", "nightly", "next")
	killAll()
	p.Output("factbus", "schedule", "run", "nightly")
	pass(3)
	pass(3)
	question := p.AwaitQuestion("Merge next?")
	killAll()
	p.git(`git switch -q next && git commit -qm "Not reviewed" --allow-empty && git switch -q main`)
	p.Output("factbus", "answer", question, "yes")
	pass(1)

	id := strings.Fields(strings.Split(p.Output("factbus", "query", "nightly.request"), "\n")[1])[0]
	p.Run("", "factbus", "get", "--wait", id).Expect(0, "The writer read")
	p.expectCounts(6, 1, 1)
	if log := p.git(`git log --format=%s`); !strings.Contains(log, "Change 1") || strings.Contains(log, "Not reviewed") {
		t.Errorf("main has:\n%s", log)
	}
	if asked := p.Output("factbus", "query", "factbus.question"); strings.Count(asked, "\n") != 1 {
		t.Errorf("the person was asked:\n%s", asked)
	}
}
