package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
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
