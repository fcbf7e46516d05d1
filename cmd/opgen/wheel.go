package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/wheel"
	"github.com/goopgen/go-opgen/emit"
)

func wheelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "wheel",
		Short: "Build the Python package as a wheel, and print its path",
		Long: `Build the Python package as a wheel, and print its path. It installs and runs where there
is no Go and no compiler. Its name, version and other metadata come from the pyproject.toml
beside the config, and its tag from what its libraries need.`,
		Example: `  opgen wheel --python python3.13
  opgen wheel --framework torch --python .venv/bin/python --version 1.2.0`,
		Args: cobra.NoArgs,
	}
	input, target := addInputFlags(command, true), addPackageFlags(command)
	dest := command.Flags().String("dest", "dist", "the `folder` to leave the wheel in")
	version := command.Flags().String("version", "", "the wheel's `version` (default: that in pyproject.toml, or 0.0.0)")
	command.RunE = func(*cobra.Command, []string) error {
		run, err := input.run()
		if err != nil {
			return err
		}
		project, err := wheel.ReadProject(run.Config.Dir)
		if err != nil {
			return err
		}
		project.Name, project.Version = cmp.Or(project.Name, strings.Trim(run.Config.Name.Name, "_")), cmp.Or(*version, project.Version, "0.0.0")
		if err := project.Check(); err != nil && run.Report.Errors() == 0 {
			return err
		}
		staged, err := os.MkdirTemp("", "opgen-wheel")
		if err != nil {
			return err
		}
		defer os.RemoveAll(staged)
		if err := target.build(run, staged); err != nil {
			return err
		}

		tag, requirement, err := build.WheelFacts(target.python, target.framework())
		if err != nil {
			return err
		}
		project.Dependencies = append(project.Dependencies, requirement)
		w, err := wheel.Pack(staged, project, tag)
		if err != nil {
			return err
		}
		if w.Obstacle != "" && target.framework() == "" {
			fmt.Fprintf(os.Stderr, "note: it is no manylinux wheel, since it needs %s\n", w.Obstacle)
		}
		path := filepath.Join(*dest, w.Name)
		if err := os.MkdirAll(*dest, 0o777); err != nil {
			return err
		}
		if err := emit.Replace(path, w.Content); err != nil {
			return err
		}
		fmt.Println(path)
		return nil
	}
	return command
}
