package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/starter"
	"github.com/goopgen/go-opgen/emit/frameworktarget"
	"github.com/goopgen/go-opgen/opgen/mindspore"
)

func generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate",
		Short: "Write the Go, C++ and Python for a library, and compile its C++ kernels",
		Example: `  opgen generate                  # reads opgen.yaml
  opgen generate --check
  opgen generate --spec ops --out gen --name my_ops`,
		Args: cobra.NoArgs,
	}
	input := addInputFlags(command, true)
	check := command.Flags().Bool("check", false, "write nothing; exit 1 with a diff if the output is stale")
	command.RunE = func(*cobra.Command, []string) error {
		run, err := input.run()
		if err != nil {
			return err
		}
		if *check {
			return run.Check(os.Stdout)
		}
		return run.Generate()
	}
	return command
}

func buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build",
		Short: "Generate, then build the Python package or a library for C++ programs",
		Example: `  opgen build --python .venv/bin/python --dest build
  opgen build --framework torch --python .venv/bin/python --dest build
  opgen build --cpp --dest build  # then: cmake -DCMAKE_PREFIX_PATH=$PWD/build`,
		Args: cobra.NoArgs,
	}
	input := addInputFlags(command, true)
	python := command.Flags().String("python", "python3", "the Python `executable` to build for")
	dest := command.Flags().String("dest", "build", "the `folder` to leave the package in")
	forCpp := command.Flags().Bool("cpp", false, "build a shared library with headers and a CMake package, not for Python")
	name := command.Flags().String("framework", "", "build custom ops of `torch|paddle|mindspore`, with no Go in them")
	command.RunE = func(*cobra.Command, []string) error {
		framework := frameworktarget.Framework(*name)
		switch {
		case *forCpp && (command.Flags().Changed("python") || framework != ""):
			return usageError{errors.New("pass --python and --framework, or --cpp, not both")}
		case framework != "" && !slices.Contains(frameworktarget.Frameworks, framework):
			return usageError{fmt.Errorf("--framework must be one of %v", frameworktarget.Frameworks)}
		}
		run, err := input.run()
		if err != nil {
			return err
		}
		if framework != "" {
			return build.CustomOps(run, framework, *python, *dest)
		}
		if *forCpp {
			if err := run.Generate(); err != nil {
				return err
			}
			return build.SharedLibrary(run.Config, *dest)
		}
		interpreter, err := build.FindPython(*python)
		if err != nil {
			return err
		}
		if err := run.Generate(); err != nil {
			return err
		}
		return build.Extension(run.Config, interpreter, *dest)
	}
	return command
}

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
			fmt.Printf("export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`))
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
