package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"factbus/shared/core/backup"
	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/host/server"
	"factbus/shared/protocol"
)

func addStorageFlags(cmd *cobra.Command, storage *server.Storage, dataUsage string) {
	flags := cmd.PersistentFlags()
	flags.StringVar(&storage.Dir, "data", "", dataUsage)
	flags.StringVar(&storage.Table, "dynamodb", "", "use this DynamoDB `table` in place of a folder")
	flags.StringVar(&storage.Bucket, "bucket", "", "keep the table's files in this S3 `bucket`; the table remembers it")
}

func checkStorage(storage server.Storage) error {
	switch {
	case storage.Dir != "" && storage.Table != "":
		return errors.New("--data and --dynamodb are both set, perhaps one as FACTBUS_DATA or FACTBUS_DYNAMODB; choose one")
	case storage.Bucket != "" && storage.Table == "":
		return errors.New("--bucket goes with --dynamodb; a data folder holds its own files")
	case storage.Shards > 100:
		return errors.New("--shards must be 100 at most")
	}
	return nil
}

func defaultDataDir() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("there is no home folder to keep the data in, so name one with --data: %w", err)
	}
	return filepath.Join(home, ".factbus"), nil
}

func isNamed(storage server.Storage) bool { return storage.Dir != "" || storage.Table != "" }

// onStorage runs operations straight on a store, as an admin. A folder can be opened only while its bus is stopped.
func onStorage(ctx context.Context, storage server.Storage, do func(bus.Owner) error) error {
	if err := checkStorage(storage); err != nil {
		return err
	}
	opened, err := storage.Open(ctx)
	if err != nil {
		return err
	}
	b, err := bus.Open(ctx, bus.Config{Store: opened.Store, Blobs: opened.Blobs, Policy: rules.DefaultPolicy()})
	var operator bus.Owner
	if err == nil {
		operator, err = b.Operator().Owner()
	}
	if err == nil {
		err = do(operator)
	}
	return errors.Join(err, opened.Close())
}

// eitherWay is a bus that an admin's command reaches over its API, or else straight through its store.
type eitherWay struct {
	running remote
	storage server.Storage
}

func (e *eitherWay) addFlags(cmd *cobra.Command, dataUsage string) {
	e.running.addFlags(cmd)
	addStorageFlags(cmd, &e.storage, dataUsage)
}

// administered is what a client and the operations both offer.
type administered interface {
	CreateKey(context.Context, protocol.KeyRequest) (protocol.Key, error)
	Keys(context.Context) ([]protocol.Key, error)
	RevokeKey(context.Context, string) (protocol.Key, error)
	Export(context.Context, io.Writer) error
	Spaces(context.Context) ([]protocol.Space, error)
	DeleteSpace(context.Context, string) (protocol.Space, error)
	ExportSpace(context.Context, string, io.Writer) error
}

type onFolder struct{ bus.Owner }

func (o onFolder) ExportSpace(ctx context.Context, name string, w io.Writer) error {
	return backup.ExportSpace(ctx, o.Owner, name, w)
}

func (o onFolder) Export(ctx context.Context, w io.Writer) error {
	return backup.Export(ctx, o.Admin, w)
}

// run makes a command's RunE of an action on the bus.
func (e *eitherWay) run(action func(cmd *cobra.Command, args []string, bus administered) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return e.reach(cmd.Context(), func(bus administered) error { return action(cmd, args, bus) })
	}
}

func (e *eitherWay) reach(ctx context.Context, do func(administered) error) error {
	if isNamed(e.storage) {
		return onStorage(ctx, e.storage, func(b bus.Owner) error { return do(onFolder{b}) })
	}
	c, err := e.running.client()
	if err != nil {
		return err
	}
	return withAdvice(do(c))
}
