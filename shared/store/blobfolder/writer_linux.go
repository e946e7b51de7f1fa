package blobfolder

import (
	"os"

	"golang.org/x/sys/unix"
)

func startWriting(file *os.File, offset, size int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, size, unix.SYNC_FILE_RANGE_WRITE) // only a hint: the sync reports any failure
}
