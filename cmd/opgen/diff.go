package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/apidiff"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/revision"
	"github.com/goopgen/go-opgen/project"
)

func diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD [NEW]",
		Short: "List API changes, and exit 1 if one breaks callers",
		Long: `List API changes as breaking or compatible for callers in each language, and exit 1 on a break.

OLD and NEW are each a folder with a config, a spec file or folder, or a git revision of
the current folder. NEW is the current folder by default. --config and --spec are taken within each.`,
		Example: `  opgen diff v1.2.0
  opgen diff main HEAD --json
  opgen diff old/specs new/specs`,
		Args: cobra.RangeArgs(1, 2),
	}
	input := addInputFlags(command, false)
	asJSON := command.Flags().Bool("json", false, "print a line of JSON for each change")
	command.RunE = func(_ *cobra.Command, args []string) error {
		before, err := input.version(args[0])
		if err != nil {
			return err
		}
		after, err := input.version(append(args, ".")[1])
		if err != nil {
			return err
		}
		changes := apidiff.Compare(before, after)
		if *asJSON {
			err = changes.WriteJSON(os.Stdout)
		} else {
			err = changes.WriteTable(os.Stdout)
		}
		if breaking := changes.Breaking(); err == nil && breaking > 0 {
			err = fmt.Errorf("%d of %d changes break callers", breaking, len(changes))
		}
		return err
	}
	return command
}

// version loads the library at a path, or as of a git revision.
func (in inputFlags) version(name string) (v apidiff.Version, err error) {
	dir := name
	_, notPath := os.Stat(name)
	if notPath != nil {
		scratch, err := os.MkdirTemp("", "opgen-diff")
		if err != nil {
			return v, err
		}
		defer os.RemoveAll(scratch)
		if dir, err = revision.Checkout(name, scratch); err != nil {
			return v, err
		}
	}
	specs := in.specs
	in.specs = nil
	for _, spec := range specs {
		in.specs = append(in.specs, filepath.Join(dir, spec))
	}
	if config := filepath.Join(dir, cmp.Or(in.config, project.ConfigName)); filepath.Base(dir) == project.ConfigName {
		in.config = dir
	} else if _, err := os.Stat(config); specs == nil && (err == nil || in.config != "") {
		in.config = config
	} else if specs == nil && notPath != nil {
		return v, errors.New(name + " has no " + project.ConfigName + " here: pass --config or --spec")
	} else if specs == nil {
		in.specs = []string{dir}
	}

	run, err := in.run()
	if err != nil {
		return v, fmt.Errorf("in %s: %w", name, err)
	}
	if notPath != nil { // the libraries that it imports may lie outside the repository
		run.Config.Dir = "."
	}
	if in.specs == nil {
		v.Name, v.GoPackage = run.Config.Name.Name, cmp.Or(run.Config.Package, run.Config.Name.Name)
	}
	v.Library, err = run.LoadQuietly()
	return v, err
}
