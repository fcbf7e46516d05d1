package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/starter"
	"github.com/goopgen/go-opgen/opgen/mindspore"
)

func envCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "env",
		Short:   "Print the shell variables that build a Go program which embeds Python",
		Example: `  eval "$(opgen env --python .venv/bin/python)" && go run .`,
		Args:    cobra.NoArgs,
	}
	python := command.Flags().String("python", "python3", "the Python `executable` to link with")
	command.RunE = func(*cobra.Command, []string) error {
		interpreter, err := build.FindPython(*python)
		if err != nil {
			return err
		}
		variables, err := interpreter.EmbeddingEnv()
		for _, variable := range variables {
			name, value, _ := strings.Cut(variable, "=")
			fmt.Printf("export %s=%s\n", name, shellQuoted(value))
		}
		return err
	}
	return command
}

func irCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "ir",
		Short:   "Print the model of a library as JSON",
		Example: "  opgen ir --spec ops",
		Args:    cobra.NoArgs,
	}
	input := addInputFlags(command, false)
	command.RunE = func(*cobra.Command, []string) error {
		run, err := input.run()
		if err != nil {
			return err
		}
		lib, err := run.Load()
		if err != nil {
			return err
		}
		return mindspore.WriteJSON(os.Stdout, lib)
	}
	return command
}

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
