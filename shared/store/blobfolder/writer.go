package blobfolder

import (
	"os"

	"factbus/shared/store"
)

const stride = 2 << 20

// A writer stops before it takes the room that the records need, which other uploads may be using up meanwhile.
// It also starts the disk on each stride, so that the sync at the end has little left to do.
type writer struct {
	folder *Folder
	file   *os.File

	size, written, started int64
}

func (w *writer) Write(data []byte) (int, error) {
	if w.written == 0 || w.written-w.started >= stride {
		if w.folder.RoomAfter(max(0, w.size-w.written)) == store.Scarce {
			return 0, store.ErrFull
		}
		startWriting(w.file, w.started, w.written-w.started)
		w.started = w.written
	}
	n, err := w.file.Write(data)
	w.written += int64(n)
	return n, err
}
