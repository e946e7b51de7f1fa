package durability

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

func TestBulkIsNeverHeldInMemory(t *testing.T) {
	const size, megabytes = "200000000", 150
	dir := t.TempDir()
	bus := harness.Serve(t)
	shell := drive.On(t, bus.URL)
	worker := shell.Worker("--capability", "copy", "--", "cat")
	for _, step := range [][2]string{
		{"yes 长 | head -c " + size + " | factbus ask copy | wc -c", size},
		{"factbus export | factbus import --data " + dir, "Imported"},
	} {
		script, want := step[0], step[1]
		p := shell.Run("", "sh", "-c", script)
		p.Expect(0, want)
		if peak := p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; peak > megabytes { // of the largest that it waited for
			t.Errorf("%s took %d MB", script, peak)
		}
	}
	if peak := max(peakMegabytes(t, bus.Process.Pid), peakMegabytes(t, worker.Process.Pid)); peak > megabytes {
		t.Errorf("the bus or the worker took %d MB", peak)
	}
}

func TestAFileTakesNoRoomThatRunningWorkNeeds(t *testing.T) {
	dir, _ := smallDisk(t)
	shell := drive.On(t, harness.Serve(t, "--data", dir).URL)
	shell.Worker("--capability", "make", "--", "sh", "-c", "head -c $(cat) /dev/zero")
	leaving := func(megabytes int) int { // the reserve is 8 MB
		var disk syscall.Statfs_t
		if err := syscall.Statfs(dir, &disk); err != nil {
			t.Fatal(err)
		}
		return int(disk.Bavail)*int(disk.Bsize) - megabytes<<20
	}
	shell.Run(strings.Repeat("x", leaving(6)), "factbus", "ask", "make").Expect(1, "too full for a file")
	shell.Run("", "factbus", "ask", "--attempts", "1", "make", strconv.Itoa(leaving(2))).Expect(2, "too full for a file")

	if _, err := os.Stat(filepath.Join(dir, "files")); err == nil {
		t.Error("the refused files left something")
	}
	size := leaving(7)
	if got := shell.Run("", "factbus", "ask", "make", strconv.Itoa(size)); len(got.Stdout.String()) != size {
		t.Errorf("a running task's result was refused: %s", &got.Stderr)
	}
}
