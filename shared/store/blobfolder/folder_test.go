package blobfolder_test

import (
	"os"
	"path/filepath"
	"testing"

	"factbus/shared/store/blobfolder"
	"factbus/shared/store/storetest"
)

func TestContract(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "files")
	folder, err := blobfolder.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	storetest.Blobs(t, folder)
	if left, err := os.ReadDir(filepath.Join(dir, "partial")); err != nil || len(left) > 0 {
		t.Errorf("failed puts left %v (%v)", left, err)
	}
}
