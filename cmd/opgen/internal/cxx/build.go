// Package cxx compiles a library's C++ and CUDA into one object file that cgo links.
//
// Left to itself, cgo would miss an edit to a header outside the package's
// folder, and recompile every file when one changes. Here each file is compiled
// alone, with a cache that follows its includes. Go does notice a changed object.
package cxx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/progress"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpptarget"
	"github.com/goopgen/go-opgen/internal/filetree"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

// ObjectName is a name that Go links into a package on this platform only.
const ObjectName = "opgen_kernels_" + runtime.GOOS + "_" + runtime.GOARCH + ".syso"

// FindKernels returns the absolute paths of the config's C++ and CUDA sources.
func FindKernels(config *project.Config) ([]string, error) {
	out, err := filepath.Abs(config.Out)
	if err != nil {
		return nil, err
	}
	sources, err := filetree.Find(func(name string) bool { return isCpp(name) || isCuda(name) || filepath.Ext(name) == ".c" }, config.Kernels...)
	for i := 0; i < len(sources) && err == nil; i++ {
		switch sources[i], err = filepath.Abs(sources[i]); {
		case isCuda(sources[i]):
		case !isCpp(sources[i]):
			err = fmt.Errorf("%s is among the kernels, but is not a .cc, .cpp, .cxx or .cu file", sources[i])
		case filepath.Dir(sources[i]) == out:
			err = fmt.Errorf("%s is in the Go package's own folder, where cgo would compile it again: move it to a subfolder", sources[i])
		}
	}
	return sources, err
}

func isCpp(name string) bool {
	return slices.Contains([]string{".cc", ".cpp", ".cxx"}, filepath.Ext(name))
}

// Build brings the object in the output folder up to date. If that fails, or
// the config has no kernels, it removes the object, so that Go cannot link
// kernels that are stale. It returns the files that the compilers have read, other than generated ones.
func Build(config *project.Config, kernels []string, log io.Writer, verbose bool) (read []string, err error) {
	unlock, err := emit.Lock(config.Out)
	if err != nil {
		return nil, err
	}
	defer unlock()

	path := filepath.Join(config.Out, ObjectName)
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ours := bytes.Contains(old, []byte(emit.KernelsSymbol(&opgen.Library{})))
	var object []byte
	switch {
	case len(config.Kernels) == 0:
		err = nil
	case len(old) > 0 && !ours:
		return nil, fmt.Errorf("%s was not written by opgen, so it will not be replaced", path)
	default:
		if object, err = compileAll(config, kernels, log, verbose, &read); err == nil {
			return read, emit.Replace(path, object)
		}
	}
	if ours {
		err = errors.Join(err, os.Remove(path))
	}
	return read, err
}

func compileAll(config *project.Config, kernels []string, log io.Writer, verbose bool, read *[]string) ([]byte, error) {
	includes, err := filepath.Abs(filepath.Join(config.Out, cpptarget.Dir))
	if err != nil {
		return nil, err
	}
	generated, err := filetree.Find(isCpp, filepath.Join(includes, config.Name.Name))
	if err != nil {
		return nil, err
	}
	c, err := newCppCompiler(config, includes)
	if err != nil {
		return nil, err
	}
	var nvcc *compiler
	if slices.ContainsFunc(kernels, isCuda) {
		if nvcc, err = newCudaCompiler(config, includes); err != nil {
			return nil, err
		}
		if nvcc == nil {
			fmt.Fprintln(log, "note: the .cu kernels are left out, since there is no nvcc: put it on PATH, or set NVCC")
			kernels = slices.DeleteFunc(slices.Clone(kernels), isCuda)
		}
	}

	sources := slices.Compact(slices.Sorted(slices.Values(slices.Concat(kernels, generated))))
	results := make([]compiled, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	step := progress.Start(log, "compiling", len(sources))
	for i, source := range sources {
		group.Go(func() (err error) {
			defer step.Advance()
			if isCuda(source) {
				results[i], err = nvcc.compile(source)
			} else {
				results[i], err = c.compile(source)
			}
			return err
		})
	}
	err = group.Wait()
	step.End()

	var objects []string
	for i, result := range results {
		if verbose && result.fresh {
			fmt.Fprintln(log, "compiled", sources[i])
		}
		fmt.Fprint(log, result.log)
		objects = append(objects, result.object)
		*read = append(*read, slices.DeleteFunc(result.read, func(path string) bool { return strings.HasPrefix(path, includes+string(filepath.Separator)) })...)
	}
	if err != nil {
		return nil, err
	}
	if nvcc != nil {
		objects = append(objects, nvcc.libraries...)
	}
	path, err := c.combine(objects)
	if err == nil && nvcc != nil {
		err = renameCudaRuntime(path, config.Name.Name)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// LeavesOutCuda reports whether the config has CUDA kernels, and the machine no compiler for them.
func LeavesOutCuda(config *project.Config) (bool, error) {
	kernels, err := FindKernels(config)
	if err != nil || !slices.ContainsFunc(kernels, isCuda) {
		return false, err
	}
	nvcc, err := newCudaCompiler(config, "")
	return nvcc == nil && err == nil, err
}
