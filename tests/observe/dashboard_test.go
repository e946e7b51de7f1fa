package observe

import (
	"bufio"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/tests/harness"
)

func TestThePageNeedsNoKeyAndGivesNoneAway(t *testing.T) {
	bus, key := serve(t)
	for _, path := range []string{"/", "/k/" + key + "/", "/k/" + key} {
		page := get(t, bus.URL+path, http.StatusOK)
		policy := page.Header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") || page.Header.Get("Referrer-Policy") != "no-referrer" {
			t.Errorf("the page came with %v", page.Header)
		}
		script := regexp.MustCompile(`assets/\w+/main.js`).Find(page.Body)
		if asset := get(t, bus.URL+"/"+string(script), http.StatusOK); !strings.HasPrefix(asset.Header.Get("Content-Type"), "text/javascript") {
			t.Errorf("%s came with %v", script, asset.Header)
		}
	}
	get(t, bus.URL+"/assets/another-build/main.js", http.StatusNotFound)
}

func TestTheLiveDemoStaysUpWithSomethingOfEverything(t *testing.T) {
	demo := harness.Command(nil, "demo", "--live")
	stdout, err := demo.StdoutPipe()
	if err == nil {
		err = demo.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = demo.Process.Signal(os.Interrupt) // Wait tells if it had already ended
		if err := demo.Wait(); err != nil {
			t.Errorf("the demo did not stop cleanly: %v", err)
		}
	})
	first, _ := bufio.NewReader(stdout).ReadString('\n')
	url := regexp.MustCompile(`http://\S+`).FindString(first)
	var o protocol.Overview
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(100 * time.Millisecond) {
		if err := jsonio.Decode(get(t, url+"/overview", http.StatusOK).Body, &o); err != nil {
			t.Fatal(err)
		}
		stranded := len(o.Queues) > 0 && o.Queues[0].Cause == protocol.Stranded
		if stranded && o.Running > 0 && o.DeadLetters > 0 && len(o.Isolated) > 0 && len(get(t, url+"/facts?state=resolved", http.StatusOK).List()) > 0 {
			return
		}
	}
	t.Errorf("the overview stayed at %+v", o)
}
