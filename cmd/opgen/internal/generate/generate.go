// Package generate is "opgen generate": specs in, files on disk, kernels compiled.
package generate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cxx"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/internal/filetree"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
	"github.com/goopgen/go-opgen/project"
)

// ErrReported means that the input is at fault, and the log already says how.
var ErrReported = errors.New("the input has errors")

// A Run is one use of the generator.
type Run struct {
	Config      *project.Config
	Report      *opgen.Report // it may already hold the config's diagnostics
	Diagnostics io.Writer     // gets the report
	Log         io.Writer     // gets all else
	Verbose     bool

	read []string // files
}

// Inputs returns the files that have been read, but for the config, and the folders in which new ones would count.
func (r *Run) Inputs() []string {
	return slices.Concat(r.read, filetree.Folders(slices.Concat(r.Config.Specs, r.Config.Kernels)...))
}

// Load reads and checks the library, and logs its diagnostics.
func (r *Run) Load() (*opgen.Library, error) {
	specs, err := r.readSpecs()
	if err != nil {
		return nil, err
	}
	return r.load(specs)
}

// LoadQuietly is Load before a Generate, which will log the warnings.
func (r *Run) LoadQuietly() (*opgen.Library, error) {
	if r.Report.Errors() > 0 {
		return r.Load()
	}
	var log strings.Builder
	lib, err := (&Run{Config: r.Config, Report: &opgen.Report{Strict: r.Report.Strict}, Diagnostics: &log}).Load()
	if err != nil {
		fmt.Fprint(r.Diagnostics, &log)
	}
	return lib, err
}

func (r *Run) readSpecs() ([]*opgen.File, error) {
	if r.Report.Errors() > 0 {
		fmt.Fprint(r.Diagnostics, r.Report)
		return nil, ErrReported
	}
	specs, err := yamlfile.Read(r.Config.Specs...)
	for i := 0; i < len(specs) && err == nil; i++ {
		r.read = append(r.read, specs[i].Path)
	}
	return specs, err
}

func (r *Run) load(specs []*opgen.File) (*opgen.Library, error) {
	lib := r.Config.Load(specs, r.Report)
	if fmt.Fprint(r.Diagnostics, r.Report); lib == nil {
		return nil, ErrReported
	}
	for _, imported := range lib.Imports {
		r.read = append(r.read, lists.Map(imported.Ops, func(op *opgen.Op) string { return op.Pos.File.Path })...)
	}
	return lib, nil
}

func (r *Run) render(specs []*opgen.File) (emit.Output, error) {
	lib, err := r.load(specs)
	if err != nil {
		return emit.Output{}, err
	}
	return emit.Generate(lib, r.Config.Targets()...)
}

// Generate brings the output folder up to date.
func (r *Run) Generate() error {
	specs, err := r.readSpecs()
	if err != nil {
		return err
	}
	kernels, err := cxx.FindKernels(r.Config)
	if err != nil {
		return err
	}
	r.read = append(r.read, kernels...)
	if err := r.writeSources(specs); err != nil {
		return err
	}
	headers, err := cxx.Build(r.Config, kernels, r.Log, r.Verbose)
	r.read = append(r.read, headers...)
	return err
}

func (r *Run) writeSources(specs []*opgen.File) error {
	last := newMemo(r.Config, r.Report, specs)
	if log, ok := last.upToDate(); ok {
		fmt.Fprint(r.Diagnostics, log)
		return nil
	}
	files, err := r.render(specs)
	if err != nil {
		return err
	}
	changes, err := emit.Write(r.Config.Out, files)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if path := filepath.Join(r.Config.Out, change.Path); r.Verbose && change.New == nil {
			fmt.Fprintln(r.Log, "removed", path)
		} else if r.Verbose {
			fmt.Fprintln(r.Log, "wrote", path)
		}
	}
	last.save(files, r.Report.String())
	return nil
}

// Check writes nothing. If the output is stale, it prints a diff and fails.
func (r *Run) Check(diff io.Writer) error {
	specs, err := r.readSpecs()
	if err != nil {
		return err
	}
	files, err := r.render(specs)
	if err != nil {
		return err
	}
	changes, err := emit.Diff(r.Config.Out, files)
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, change := range changes {
		if r.Report.JSON {
			stale := opgen.Report{JSON: true}
			stale.Errorf(opgen.Pos{File: &opgen.File{Path: filepath.Join(r.Config.Out, change.Path)}, Line: 1, Col: 1}, "the file is stale").Hintf("run go generate")
			fmt.Fprint(diff, &stale)
		} else {
			fmt.Fprint(diff, change.Unified())
		}
	}
	return fmt.Errorf("the output in %s is stale: run go generate", r.Config.Out)
}
