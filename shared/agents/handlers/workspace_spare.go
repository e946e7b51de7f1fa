package handlers

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Making and removing three folders can take longer than a small task. So those that an attempt left untouched wait a moment for the next.

const keepSpare = time.Second

var spareFolders = make(chan string)

// takeFolder returns a private folder with an empty "files" and "output". Its name is new, so no path of an earlier attempt leads to it.
func takeFolder() (string, error) {
	dir := filepath.Join(os.TempDir(), "factbus-task-"+rand.Text())
	select {
	case spare := <-spareFolders:
		if os.Rename(spare, dir) == nil {
			return dir, nil
		}
		os.RemoveAll(spare)
	default:
	}
	for _, name := range []string{"", "files", "output"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	return dir, nil
}

func releaseFolder(dir string) {
	if !isUntouched(dir) {
		os.RemoveAll(dir)
		return
	}
	go func() {
		select {
		case spareFolders <- dir:
		case <-time.After(keepSpare):
			os.RemoveAll(dir)
		}
	}()
}

func isUntouched(dir string) bool {
	found := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if found++; err != nil || info.Mode() != fs.ModeDir|0o700 || name != "." && name != "files" && name != "output" {
			return fs.ErrExist
		}
		return nil
	})
	return err == nil && found == 3
}

// Tidy removes the folders that are kept for the next task. Call it before the process ends.
func Tidy() {
	for {
		select {
		case spare := <-spareFolders:
			os.RemoveAll(spare)
		default:
			return
		}
	}
}
