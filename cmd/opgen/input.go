package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

// inputFlags say which library a command works on.
type inputFlags struct {
	writes           bool
	specs, kernels   []string
	include, exclude []string
	config           string
	out, name        string
	strict, verbose  bool
}

func addInputFlags(command *cobra.Command, writes bool) *inputFlags {
	in, flags := &inputFlags{writes: writes}, command.Flags()
	flags.StringVar(&in.config, "config", "", "the config `file` (default \""+project.ConfigName+"\")")
	flags.StringArrayVar(&in.specs, "spec", nil, "a spec file or folder; repeatable; with it, no config is read (`path`)")
	flags.StringSliceVar(&in.include, "include", nil, "only these ops and APIs, with what they need; * matches any text (`names`)")
	flags.StringSliceVar(&in.exclude, "exclude", nil, "all but these (`names`)")
	flags.BoolVar(&in.strict, "strict", false, "treat warnings as errors")
	if writes {
		flags.StringVar(&in.out, "out", "", "the output `folder`")
		flags.StringVar(&in.name, "name", "", "the library's `name`")
		flags.StringArrayVar(&in.kernels, "kernels", nil, "a C++ kernel file or folder; repeatable (`path`)")
		flags.BoolVarP(&in.verbose, "verbose", "v", false, "list each file that is written, removed or compiled")
	}
	return in
}

// run reads the config, if there is one, and lets the flags override it.
func (in *inputFlags) run() (*generate.Run, error) {
	run := &generate.Run{Log: os.Stderr, Diagnostics: os.Stderr, Verbose: in.verbose, Report: &opgen.Report{Strict: in.strict}}
	switch {
	case in.specs == nil:
		config, err := project.ReadConfig(in.configPath()[0], run.Report)
		if errors.Is(err, fs.ErrNotExist) && in.config == "" {
			return nil, usageError{errors.New("there is no " + project.ConfigName + " here: run 'opgen init', or pass --spec")}
		} else if err != nil {
			return nil, err
		}
		run.Config = config
	case in.config != "":
		return nil, usageError{errors.New("pass --spec or --config, not both")}
	case in.writes && (in.out == "" || in.name == ""):
		return nil, usageError{errors.New("--spec needs --out and --name")}
	default:
		run.Config = &project.Config{Specs: in.specs, Dir: ".", Name: opgen.Ident{Name: "ops"}}
	}

	run.Config.Out = cmp.Or(in.out, run.Config.Out)
	run.Config.Kernels = append(run.Config.Kernels, in.kernels...)
	if in.include != nil {
		run.Config.Select.Include = idents(in.include)
	}
	if in.exclude != nil {
		run.Config.Select.Exclude = idents(in.exclude)
	}
	if in.name != "" {
		run.Config.Name = opgen.Ident{Name: in.name}
	}
	return run, nil
}

// loadQuietly is for a command that will generate, and so log the warnings.
func (in *inputFlags) loadQuietly() (*generate.Run, *opgen.Library, error) {
	run, err := in.run()
	if err != nil {
		return nil, nil, err
	}
	lib, err := run.LoadQuietly()
	return run, lib, err
}

// configPath returns the config's file, if one is read.
func (in *inputFlags) configPath() []string {
	if in.specs != nil {
		return nil
	}
	return []string{cmp.Or(in.config, project.ConfigName)}
}

func idents(names []string) []opgen.Ident {
	return lists.Map(names, func(name string) opgen.Ident { return opgen.Ident{Name: name} })
}
