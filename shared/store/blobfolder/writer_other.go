//go:build !linux

package blobfolder

import "os"

func startWriting(*os.File, int64, int64) {}
