package payload_test

import (
	"strings"
	"testing"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func TestNoTwoFilesInAFolderClash(t *testing.T) {
	var folder payload.Folder
	for given := range strings.FieldsSeq("a:1 a:1 a:2 A:3 2-a:4 a/b:5 d/e:6 d/f:7 d:8") {
		name, hash, _ := strings.Cut(given, ":")
		folder.Add(protocol.File{Name: name, Digest: protocol.Digest{SHA256: hash}})
	}
	var got []string
	for _, f := range folder.Files {
		got = append(got, f.Name+":"+f.SHA256)
	}
	if want := "a:1 2-a:2 3-A:3 2-2-a:4 4-a/b:5 d/e:6 d/f:7 2-d:8"; strings.Join(got, " ") != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
