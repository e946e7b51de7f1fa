package sdk

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"factbus/tests/harness/drive"
)

var scenarios = map[string]func(scene){
	"text, objects and long payloads come back whole": func(s scene) {
		s.worker()
		s.expectResult(s.detach("echo", "héllo"), "héllo")
		s.expectResult(s.detach("echo", "--payload", `{"a":[1,null],"b":"c"}`), `{"a":[1,null],"b":"c"}`)
		for _, length := range []int{20_000, 40_000, 700_000} { // past a frame, past a fact, and far past both
			long := strings.Repeat("长", length)
			s.Run(long, "factbus", "ask", "echo").Expect(0, long)
		}
	},
	"an input that does not fit dies at once": func(s scene) {
		s.worker()
		s.expectResult(s.detach("typed", "--payload", `{"count":21}`), `{"double":42}`)
		s.run(`factbus ask typed --payload '{"count": "many"}'`).Expect(2, "rejected", "count")
	},
	"each failure costs what it should": func(s scene) {
		s.worker()
		s.run(`factbus ask fail never`).Expect(2, "rejected", "as asked")
		s.run(`factbus ask --attempts 1 fail error`).Expect(2, "attempts_exhausted", "as asked")
		s.expectResult(s.detach("--attempts", "1", "fail", "later"), "attempt 2")
		s.expectResult(s.detach("--attempts", "1", "fail", "throttled"), "attempt 2")
	},
	"a slow handler keeps its claim": func(s scene) {
		s.worker()
		s.expectResult(s.detach("block", strconv.Itoa(2*s.leaseSeconds)), "attempt 1")
	},
	"a cancel stops the handler": func(s scene) {
		w := s.worker()
		id := s.detach("sleep", "600")
		w.AwaitLog("started "+id, 1)
		s.Output("factbus", "cancel", id)
		w.AwaitLog("stopped "+id, 1)
	},
	"a stop lets a short task end, and hands a long one back at no cost": func(s scene) {
		w := s.worker()
		long := s.detach("--attempts", "1", "sleep", "600")
		w.AwaitLog("started "+long, 1)
		short := s.detach("sleep", "0.5")
		w.AwaitLog("started "+short, 1)
		w.Signal(syscall.SIGTERM)
		w.Expect(0, "stopped "+long)
		s.expectResult(short, "attempt 1")
		s.worker().AwaitLog("started "+long, 1)
	},
	"a killed worker's task goes to another": func(s scene) {
		w := s.worker()
		id := s.detach("sleep", "2")
		w.AwaitLog("started "+id, 1)
		w.Signal(syscall.SIGKILL)
		s.worker()
		s.expectResult(id, "attempt 2")
	},
	"a worker that has lost its claim gives no result, and works on": func(s scene) {
		first := s.worker()
		id := s.detach("sleep", "2")
		first.AwaitLog("started "+id, 1)
		first.Signal(syscall.SIGSTOP)
		second := s.worker()
		second.AwaitLog("started "+id, 1)
		first.Signal(syscall.SIGCONT)
		s.expectResult(id, "attempt 2")
		second.Signal(syscall.SIGKILL)
		s.expectResult(s.detach("--wait", "echo", "still here"), "still here")
	},
	"a parent that is killed as it waits repeats nothing": func(s scene) {
		s.counter()
		first := s.worker()
		id := s.detach("--attempts", "1", "parent", "x")
		question := s.AwaitQuestion("Go on?")
		drive.Eventually(s.t, "it waits for the answer", func() bool {
			return strings.Contains(s.Output("factbus", "get", "--json", id), `"waits_for":["`+question)
		})
		first.Signal(syscall.SIGKILL)
		second := s.worker()
		drive.Eventually(s.t, "it is parked", func() bool { return strings.Contains(s.Output("factbus", "get", "--json", id), `"parked"`) })
		s.Output("factbus", "answer", question, "no")
		s.expectResult(id, "1 2 paid no")
		if paid := strings.Count(first.Stderr.String()+second.Stderr.String(), "paid "+id); paid != 1 {
			s.t.Errorf("the step was done %d times", paid)
		}
	},
	"a parent has many subtasks at once": func(s scene) {
		s.counter()
		s.worker()
		s.expectResult(s.detach("fan", "12"), "12")
		s.expectResult(s.detach("count", "x"), "13")
	},
	"progress, the stream and usage arrive": func(s scene) {
		s.worker()
		id := s.detach("--stream", "talk", "x")
		s.run("factbus get --stream "+id).Expect(0, "thinking", "one two")
		s.run("factbus get --json "+id).Expect(0, `"model":"m","input_tokens":10,"output_tokens":5`)
	},
	"a task gets its thread and its inputs": func(s scene) {
		s.worker()
		input := s.detach("echo", "notes")
		s.expectResult(s.detach("--thread", "chat", "context", "one"), "one")
		s.expectResult(s.detach("--thread", "chat", "--after", input, "context", "two"), "one, one, notes, two")
	},
	"a large file passes through little memory": func(s scene) {
		w := s.worker()
		s.run(fmt.Sprintf(`cd %q; head -c %dM /dev/urandom >in; echo hi >small
			factbus ask copy x --file in --file small --output copied; cmp in copied/in; cmp small copied/small
			factbus ask echo x --file small --output passed; cmp small passed/small`, s.t.TempDir(), s.fileMegabytes)).Expect(0, "copied 2")
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", w.Process.Pid)) // only Linux has it
		for _, peak := range regexp.MustCompile(`VmHWM:\s*(\d+)`).FindAllSubmatch(status, 1) {
			if kilobytes, _ := strconv.Atoi(string(peak[1])); kilobytes > 200<<10 {
				s.t.Errorf("the worker took %d MB", kilobytes>>10)
			}
		}
	},
}
