package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"factbus/shared/core/records"
	"factbus/shared/protocol"
)

// release is set by `make dist`. Any other build goes by what Go stamped from git.
var release string

func buildName() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version)
	}
	return release
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Tell which build this is",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "factbus %s, %s %s/%s, protocol %s, data format %d\n",
				buildName(), runtime.Version(), runtime.GOOS, runtime.GOARCH, protocol.Version, records.Format)
		},
	}
}
