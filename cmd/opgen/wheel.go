package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/cxx"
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
	withoutCuda := command.Flags().Bool("without-cuda", false, "if there is no nvcc, leave the .cu kernels out")
	command.RunE = func(*cobra.Command, []string) error {
		run, err := input.run()
		if err != nil {
			return err
		}
		if run.Report.Errors() > 0 {
			_, err := run.Load() // which prints them
			return err
		}
		project, err := wheel.ReadProject(run.Config.Dir, run.Config.Name.Name, *version)
		if err != nil {
			return err
		}
		if lacking, err := cxx.LeavesOutCuda(run.Config); err != nil || lacking && !*withoutCuda {
			return cmp.Or(err, errors.New("the wheel would lack its .cu kernels: put nvcc on PATH, set NVCC, or pass --without-cuda"))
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
		if err := emit.Replace(path, w.Content); err != nil {
			return err
		}
		fmt.Println(path)
		return nil
	}
	return command
}
