package durability

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/filecheck"
)

// Facts are deleted meanwhile, so that kills also fall on the sweeper as it collects the blobs that others still name.
func TestAKillLeavesNoAcknowledgedFactWithoutItsFile(t *testing.T) {
	dir, data := t.TempDir(), filecheck.Random(300_000)
	var acknowledged sync.Map // of the files, by fact
	start := func() (*harness.Bus, *client.Client) {
		bus := harness.Serve(t, "--data", dir, "--rate-limit", "0")
		c, _ := client.New(bus.URL, "")
		c.Patience, c.FirstPatience = 0, 0
		return bus, c
	}
	for round := range *kills {
		bus, c := start()
		var left atomic.Int64
		left.Store(int64(5 + 11*round))
		var load sync.WaitGroup
		for range 6 {
			load.Go(func() {
				claw, err := c.Connect(t.Context(), protocol.ConnectRequest{Name: "load"})
				for i := 0; err == nil; i++ {
					var file protocol.File
					if file, err = c.Upload(t.Context(), "a", strings.NewReader(data[i:])); err != nil {
						break
					}
					d := protocol.Draft{Type: "job", Files: []protocol.File{file}}
					var passing, kept *protocol.Fact
					if passing, err = claw.Publish(t.Context(), d); err == nil && i%3 > 0 {
						if kept, err = claw.Publish(t.Context(), d); err == nil {
							acknowledged.Store(kept.ID, kept.Files[0])
						}
					}
					if left.Add(-1) == 0 {
						bus.Kill()
					}
					if err == nil {
						_, _ = wire.Do("DELETE", bus.URL+"/admin/facts/"+passing.ID, nil)
					}
				}
				if !client.IsTemporary(err) {
					t.Errorf("the load was refused: %v", err)
				}
			})
		}
		load.Wait()
	}
	_, c := start()
	checked := 0
	for _, file := range acknowledged.Range {
		if err := c.Download(t.Context(), file.(protocol.File), io.Discard); err != nil {
			t.Error(err)
		}
		checked++
	}
	if partial, _ := os.ReadDir(filepath.Join(dir, "files", "partial")); checked == 0 || len(partial) > 0 {
		t.Errorf("%d files were checked, and %d cut uploads are left", checked, len(partial))
	}
}

func TestACutOrWrongUploadLeavesNothing(t *testing.T) {
	dir, data := t.TempDir(), filecheck.Random(1<<20)
	t.Setenv("FACTBUS_URL", harness.Serve(t, "--data", dir).URL)
	path := wire.Call(t, "POST", "/blobs", content.DigestOf([]byte(data))).Want(t, 200).Obj()["url"].(string)
	if refused := wire.Call(t, "PUT", path, data[1:]+"x").Want(t, 422); !strings.Contains(string(refused.Body), "sha256") {
		t.Errorf("got %s", refused.Body)
	}
	conn, err := net.Dial("tcp", strings.TrimPrefix(wire.URL(), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintf(conn, "PUT %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, len(data), data[:500_000])
	_ = conn.(*net.TCPConn).CloseWrite()
	if answer, _ := io.ReadAll(conn); !strings.Contains(string(answer), "cut short") {
		t.Errorf("got %s", answer)
	}
	wire.Call(t, "POST", path+"/finish", nil).Want(t, 409)
	filecheck.Holds(t, filepath.Join(dir, "files"), nil)
}

func TestAFileIsNeverServedAsAPage(t *testing.T) {
	bus, dir := harness.Serve(t), t.TempDir()
	t.Setenv("FACTBUS_URL", bus.URL)
	filecheck.Write(t, dir, map[string]string{`"页".html`: "<html><script>alert(1)</script>"})
	id := drive.On(t, bus.URL).Output("factbus", "publish", "page", "--file", filepath.Join(dir, `"页".html`))
	c, _ := client.New(bus.URL, "")
	f, err := c.Fact(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	got := wire.Call(t, "GET", f.Files[0].Path(), nil).Want(t, 200).Header
	for name, want := range map[string]string{
		"Content-Type": protocol.BinaryType, "X-Content-Type-Options": "nosniff", "Content-Disposition": "attachment; filename*=utf-8''%22%E9%A1%B5%22.html",
	} {
		if got.Get(name) != want {
			t.Errorf("%s is %s", name, got.Get(name))
		}
	}
}
