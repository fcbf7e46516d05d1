package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/starter"
)

func initCommand() *cobra.Command {
	var options starter.Options
	command := &cobra.Command{
		Use:     "init [folder]",
		Short:   "Start an op library with one working op",
		Example: "  opgen init my_ops --module example.com/my_ops",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options.Dir = append(args, ".")[0]
			err := starter.Create(options, os.Stderr)
			if errors.Is(err, starter.ErrName) {
				return usageError{err}
			}
			return err
		},
	}
	command.Flags().StringVar(&options.Name, "name", "", "the library's `name` (default: the folder's)")
	command.Flags().StringVar(&options.Module, "module", "", "start a Go module with this `path` (default: join the enclosing one, or use the name)")
	return command
}
