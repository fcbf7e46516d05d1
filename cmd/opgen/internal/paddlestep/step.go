// Package paddlestep is "opgen paddle": the step of PaddlePaddle's build that generates its operators.
package paddlestep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/paddletarget"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// A Step names the files of one run. An empty path is left out.
type Step struct {
	Sets            []Set
	Compat, Version string
	Extras          string            // the output with the extra attributes
	Parsed          map[string]string // outputs, by the spec that each is the parsed form of
	Obsolete        []string          // left by a run that split over more files
	Whole           bool              // it has all sets, so an entry that none of them takes is of no use
}

// A Set names the files of one group of operators.
type Set struct {
	Specs    []string
	Related  []string // further specs, which are only checked against those
	Excludes []string
	Sparse   bool

	Operators []string
	Mappings  string
}

// Run checks all inputs, and only then touches the outputs whose bytes change.
func (s *Step) Run(r *opgen.Report, log io.Writer) error {
	if err := s.checkOutputs(); err != nil {
		return err
	}
	in, err := s.read(r)
	if err != nil {
		return err
	}
	var jobs []emit.Job
	var obsolete []string
	if r.Errors() == 0 { // or a name that is missing may prove nothing
		jobs, obsolete = s.plan(in, r)
	}
	if fmt.Fprint(log, r); r.Errors() > 0 {
		return generate.ErrReported
	}
	files, err := emit.Render(jobs)
	if err != nil {
		return err
	}
	if err := emit.Overwrite(files); err != nil {
		return err
	}
	for _, path := range append(obsolete, s.Obsolete...) {
		if removal := os.Remove(path); !errors.Is(removal, fs.ErrNotExist) {
			err = errors.Join(err, removal)
		}
	}
	return err
}

func (s *Step) plan(in *inputs, r *opgen.Report) (jobs []emit.Job, obsolete []string) {
	var allOperators []*paddle.Operator
	var allOps []*paddle.Op
	var allExcluded []opgen.Ident
	for _, files := range s.Sets {
		set := paddle.Set{
			Ops: gather(in.ops, files.Specs), Excluded: gather(in.excludes, files.Excludes),
			Sparse: files.Sparse, Compats: &in.compats, Versions: in.versions,
		}
		family := slices.Concat(set.Ops, gather(in.ops, files.Related))
		set.Index = paddle.Link(family, r)
		operators := set.Operators(r)
		if operators == nil {
			obsolete = append(append(obsolete, files.Operators...), files.Mappings)
		} else {
			jobs = append(append(jobs, paddletarget.Mappings(operators, files.Sparse, files.Mappings)), paddletarget.Operators(operators, files.Sparse, files.Operators)...)
		}
		allOperators, allOps, allExcluded = append(allOperators, operators...), append(allOps, family...), append(allExcluded, set.Excluded...)
	}
	if s.Whole {
		paddle.WarnUnused(&in.compats, in.versions, allExcluded, allOperators, allOps, r)
	}
	if s.Extras != "" {
		jobs = append(jobs, paddletarget.Extras(&in.compats, s.Extras))
	}
	for spec, path := range s.Parsed {
		jobs = append(jobs, paddletarget.Parsed(*in.ops[spec], path))
	}
	return jobs, obsolete
}

func gather[T any](byPath map[string]*[]T, paths []string) (all []T) {
	for _, path := range paths {
		all = append(all, *byPath[path]...)
	}
	return all
}

// checkOutputs refuses an output that is an input or another output, since it overwrites whatever is there.
func (s *Step) checkOutputs() error {
	inputs, outputs := []string{s.Compat, s.Version}, []string{s.Extras}
	for _, set := range s.Sets {
		inputs = slices.Concat(inputs, set.Specs, set.Related, set.Excludes)
		outputs = append(append(outputs, set.Mappings), set.Operators...)
	}
	for _, path := range s.Parsed {
		outputs = append(outputs, path)
	}
	taken := map[string]bool{}
	for i, path := range slices.Concat(inputs, outputs) {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			absolute = resolved
		}
		if path != "" && i >= len(inputs) && taken[absolute] {
			return fmt.Errorf("the output %s is also an input or another output", path)
		}
		taken[absolute] = true
	}
	return nil
}
