package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

func onceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "once NAME -- COMMAND...",
		Short: "In a worker's command, run a step unless an earlier attempt has, and print its output",
		Long: `Run a command, and record its standard output under a name. If the task runs again, print that in place of running it.
A command that fails is not recorded, and its exit code is passed on.`,
		Example: `  commit=$(factbus once merge -- sh -c 'git merge -q feature && git rev-parse HEAD')`,
		Args:    takes(2, -1),
	}
	cmd.Flags().SetInterspersed(false)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		name, argv := args[0], slices.DeleteFunc(slices.Clone(args[1:2]), func(arg string) bool { return arg == "--" })
		if argv = append(argv, args[2:]...); len(argv) == 0 {
			return errors.New("give the COMMAND after --")
		}
		step, err := bus.Once(cmd.Context(), name, func(record *protocol.Draft) error { return runStep(cmd, bus, argv, record) })
		switch {
		case err != nil:
			return err
		case step.PayloadFile != nil:
			return bus.Download(cmd.Context(), *step.PayloadFile, cmd.OutOrStdout())
		}
		_, err = io.WriteString(cmd.OutOrStdout(), payload.Text(step.Payload))
		return err
	})
}

// runStep leaves it to the worker to stop the program, as that signals the whole group.
func runStep(cmd *cobra.Command, bus *client.Client, argv []string, record *protocol.Draft) error {
	program := exec.Command(argv[0], argv[1:]...)
	program.Stdin, program.Stderr = cmd.InOrStdin(), cmd.ErrOrStderr()
	stdout, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return err
	}
	output, err := content.Read(stdout)
	if err != nil {
		return errors.Join(err, program.Process.Kill())
	}
	defer output.Close()
	if err := program.Wait(); err != nil {
		return exitError{max(program.ProcessState.ExitCode(), 1), fmt.Errorf("step %s: %w", record.Step, err)}
	}
	return bus.SetInput(cmd.Context(), record, output)
}
