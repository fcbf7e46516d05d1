package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/harness"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/doctarget"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/runtime/opcheck"
)

func docsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "docs",
		Short: "Write the library's reference in Markdown",
		Long: `Write the library's reference in Markdown: a page for each op with its signature in each
language, and a table of which op has a kernel and a gradient on which device.
For that table it builds the library; the machine needs none of the devices.`,
		Example: `  opgen docs
  opgen docs --specs-only --dest site/reference`,
		Args: cobra.NoArgs,
	}
	input, flags := addInputFlags(command, true), command.Flags()
	dest := flags.String("dest", "docs/reference", "the `folder` for the pages")
	specsOnly := flags.Bool("specs-only", false, "build nothing, and say only what the specs allow")
	python := flags.String("python", "", "the Python `executable` for a library with kernels in Python (default python3)")
	command.RunE = func(*cobra.Command, []string) error {
		input.writes = !*specsOnly
		run, lib, err := input.loadQuietly()
		var target doctarget.Target
		if err == nil && !*specsOnly {
			target.Coverage, err = survey(run, lib, *python)
		}
		if err != nil {
			return err
		}
		pages, err := emit.Generate(lib, target)
		if err != nil {
			return err
		}
		pages.Library += " reference" // so the writer never takes the library's own folder for this one
		_, err = emit.Write(*dest, pages)
		return err
	}
	return command
}

func survey(run *generate.Run, lib *opgen.Library, python string) (map[string]doctarget.Coverage, error) {
	if err := run.Generate(); err != nil {
		return nil, err
	}
	h, err := harness.Build(run.Config, python, "")
	if err != nil {
		return nil, err
	}
	all := map[string]doctarget.Coverage{}
	return all, h.Run(opgen.OpNames(lib.Callable()), opcheck.Options{Survey: true}, os.Stderr, func(event opcheck.Event) {
		coverage := doctarget.Coverage{Gradient: event.Coverage.Gradient}
		for _, device := range opgen.Devices {
			coverage.Kernels[device] = event.Coverage.Kernels[device.Name()]
		}
		all[event.Coverage.Op] = coverage
	})
}
