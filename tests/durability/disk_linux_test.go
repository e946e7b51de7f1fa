package durability

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

// smallDisk mounts a real file system of 32 MB.
func smallDisk(t *testing.T) (dir string, enlarge func()) {
	dir = t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=32m"); err != nil {
		t.Skipf("a small disk can be mounted only as root (%v); the store's own tests inject a full one", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
	return dir, func() {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", syscall.MS_REMOUNT, "size=256m"); err != nil {
			t.Fatal(err)
		}
	}
}

// fill works until each worker is refused for the full disk, or gets no answer.
func fill(t *testing.T, bus *harness.Bus, ledgers []*ledger, acknowledged func()) {
	var load sync.WaitGroup
	for _, l := range ledgers {
		load.Go(func() {
			if r := l.work(bus.URL, 2000, 30<<10, acknowledged); r.Status != 0 && r.Status != 503 {
				t.Errorf("the last answer was %d %s", r.Status, r.Body)
			}
		})
	}
	load.Wait()
}

func TestADiskThatFillsUpRefusesWritesUntilThereIsRoom(t *testing.T) {
	dir, enlarge := smallDisk(t)
	bus := harness.Serve(t, "--data", dir, "--rate-limit", "0")
	t.Setenv("FACTBUS_URL", bus.URL)
	ledgers := newLedgers(t, 4)
	fill(t, bus, ledgers, func() {})
	wire.Call(t, "GET", "/facts", nil).Want(t, 200)
	enlarge()
	time.Sleep(200 * time.Millisecond) // it measures the disk ten times a second
	audit(t, ledgers)
	bus.Kill() // its log may tell of compactions that found no room
}

func TestANearlyFullDiskRefusesNewWorkAndKeepsAResult(t *testing.T) {
	dir, _ := smallDisk(t)
	t.Setenv("FACTBUS_URL", harness.Serve(t, "--data", dir).URL)
	c := wire.Connect(t, nil)
	running := c.Publish("task", nil)
	c.Act("claim", running, nil).Want(t, 200)
	var disk syscall.Statfs_t
	if err := syscall.Statfs(dir, &disk); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "ballast"), make([]byte, int64(disk.Bavail)*disk.Bsize-3<<20), 0o600); err != nil {
		t.Fatal(err)
	}
	time.Sleep(200 * time.Millisecond) // it measures the disk ten times a second
	c.TryPublish("task", nil).Want(t, 503)
	c.Act("renew", running, nil).Want(t, 200)
	c.Act("resolve", running, wire.Obj{"result_facts": []wire.Obj{{"fact_type": "result"}}}).Want(t, 200)
	wire.Query(t, "fact_type=result", 1)
}

func TestADiskThatIsSuddenlyFullLosesNothing(t *testing.T) {
	dir, enlarge := smallDisk(t)
	bus := harness.Serve(t, "--data", dir, "--rate-limit", "0")
	t.Setenv("FACTBUS_URL", bus.URL)
	ledgers := newLedgers(t, 4)
	fill(t, bus, ledgers, sync.OnceFunc(func() {
		if os.WriteFile(filepath.Join(dir, "ballast"), make([]byte, 32<<20), 0o600) == nil {
			t.Error("the ballast fitted")
		}
	}))
	if err := bus.Stop(); err != nil && !strings.Contains(err.Error(), "is full") && !strings.Contains(err.Error(), "no space left") {
		t.Errorf("the bus ended without naming the cause: %v", err)
	}
	enlarge()
	t.Setenv("FACTBUS_URL", harness.Serve(t, "--data", dir).URL)
	audit(t, ledgers)
}
