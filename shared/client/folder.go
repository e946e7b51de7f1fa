package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

const transfersAtOnce = 4

// Save downloads files into a folder, which it makes if need be. Each appears whole or not at all, and replaces a file of its name.
// No name leads out of the folder, not even by a link. payload.Folder gives the files of several facts names that do not clash.
func (c *Client) Save(ctx context.Context, dir string, files []protocol.File) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	downloads, ctx := errgroup.WithContext(ctx)
	downloads.SetLimit(transfersAtOnce)
	for _, file := range files {
		downloads.Go(func() error { return c.save(ctx, root, file) })
	}
	return downloads.Wait()
}

func (c *Client) save(ctx context.Context, root *os.Root, file protocol.File) error {
	if err := root.MkdirAll(path.Dir(file.Name), 0o777); err != nil {
		return err
	}
	partial := ".factbus-" + rand.Text()
	to, err := root.Create(partial)
	if err != nil {
		return err
	}
	if err = errors.Join(c.Download(ctx, file, to), to.Close()); err == nil {
		err = root.Rename(partial, file.Name)
	}
	if err != nil {
		_ = root.Remove(partial) // the first error is the one to tell
	}
	return err
}

// Local is a file on this machine, and the name that it is to have in a fact.
type Local struct{ Path, Name string }

// FilesIn lists the files below a folder, by their paths within it. It refuses a link, which might lead anywhere.
func FilesIn(dir string) (files []Local, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is a link or a device, and only plain files are sent", name)
		}
		files = append(files, Local{Path: filepath.Join(dir, name), Name: name})
		return payload.CheckFileCount(len(files))
	})
	return files, err
}

// UploadAll uploads files. It sends none unless all are there and within the limits.
func (c *Client) UploadAll(ctx context.Context, locals []Local) ([]protocol.File, error) {
	if err := checkLocals(locals); err != nil || len(locals) == 0 {
		return nil, err
	}
	files := make([]protocol.File, len(locals))
	uploads, ctx := errgroup.WithContext(ctx)
	uploads.SetLimit(transfersAtOnce)
	for i, local := range locals {
		uploads.Go(func() error {
			from, err := os.Open(local.Path)
			if err != nil {
				return err
			}
			defer from.Close()
			files[i], err = c.Upload(ctx, local.Name, from)
			return err
		})
	}
	return files, uploads.Wait()
}

func checkLocals(locals []Local) error {
	for _, local := range locals {
		info, err := os.Stat(local.Path)
		if err != nil {
			return err
		}
		if info.Size() > protocol.MaxFileBytes {
			return fmt.Errorf("%s: %w", local.Name, content.ErrTooLarge)
		}
		if err := payload.CheckFileName(local.Name); err != nil {
			return err
		}
	}
	return payload.CheckFileCount(len(locals))
}
