package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

// Files makes an item of each file, and of each below a folder, by name.
func Files(paths []string) Source {
	return func(yield func(Item, error) bool) {
		stopped := errors.New("stopped")
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				path += string(filepath.Separator) // so that a link to a folder is followed
			}
			err := filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				if err := checkFile(path); err != nil {
					return err
				}
				if !yield(Item{File: path}, nil) {
					return stopped
				}
				return nil
			})
			if err != nil {
				if !errors.Is(err, stopped) {
					yield(Item{}, err)
				}
				return
			}
		}
	}
}

func checkFile(path string) error {
	switch info, err := os.Stat(path); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file", path)
	case info.Size() > protocol.MaxFileBytes:
		return fmt.Errorf("%s: %w", path, content.ErrTooLarge)
	}
	if err := errors.Join(checkText(path), payload.CheckFileName(filepath.Base(path))); err != nil {
		return fmt.Errorf("the name %q: %w", path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}
