package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/emit/frameworktarget"
)

func buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build",
		Short: "Generate, then build the Python package or a library for C++ programs",
		Example: `  opgen build --python .venv/bin/python --dest build
  opgen build --framework torch --python .venv/bin/python --dest build
  opgen build --cpp --dest build  # then: cmake -DCMAKE_PREFIX_PATH=$PWD/build`,
		Args: cobra.NoArgs,
	}
	input, target := addInputFlags(command, true), addPackageFlags(command)
	dest := command.Flags().String("dest", "build", "the `folder` to leave the package in")
	forCpp := command.Flags().Bool("cpp", false, "build a shared library with headers and a CMake package, not for Python")
	command.RunE = func(*cobra.Command, []string) error {
		if *forCpp && (command.Flags().Changed("python") || target.framework() != "") {
			return usageError{errors.New("pass --python and --framework, or --cpp, not both")}
		}
		run, err := input.run()
		if err != nil {
			return err
		}
		if !*forCpp {
			return target.build(run, *dest)
		}
		if err := run.Generate(); err != nil {
			return err
		}
		return build.SharedLibrary(run.Config, *dest)
	}
	return command
}

// packageFlags say which Python package to build.
type packageFlags struct {
	python string
	host   *choice
}

func addPackageFlags(command *cobra.Command) *packageFlags {
	p := &packageFlags{host: addChoice(command, "framework", "build that framework's custom ops, with no Go in them", frameworktarget.Frameworks)}
	command.Flags().StringVar(&p.python, "python", "python3", "the Python `executable` to build for")
	return p
}

func (p *packageFlags) framework() frameworktarget.Framework {
	return frameworktarget.Framework(p.host.value)
}

func (p *packageFlags) build(run *generate.Run, dest string) error {
	if p.framework() != "" {
		return build.CustomOps(run, p.framework(), p.python, dest)
	}
	interpreter, err := build.FindPython(p.python)
	if err != nil {
		return err
	}
	if err := run.Generate(); err != nil {
		return err
	}
	return build.Extension(run.Config, interpreter, dest)
}
