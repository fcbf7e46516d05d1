// Package build is "opgen build": it makes a Python package or a shared library
// from a generated library, with only Go, a C compiler and for Python its headers.
package build

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/internal/filetree"
	"github.com/goopgen/go-opgen/project"
)

const extensions = "_native.cpython-*.so"

// Extension leaves the Python package of an up-to-date library in dest.
func Extension(config *project.Config, python *Python, dest string) error {
	name := config.Name.Name
	from, dir := filepath.Join(config.Out, pytarget.Dir(name)), filepath.Join(dest, name)
	if isSame(from, dir) {
		return fmt.Errorf("%s holds the generated sources, which would soon be newer than an extension there: choose another --dest", dest)
	}
	sources, err := readSources(name, from)
	if err != nil {
		return err
	}
	linked, err := link(config.Out, flavor{
		name: python.Include, file: "_native" + python.Suffix,
		edge: gotool.Module + "/pybridge", tag: buildTag, env: []string{python.includeFlags()},
	})
	if err != nil {
		return err
	}
	changes, err := emit.Write(dir, sources)
	if err != nil {
		return err
	}
	var obsolete []string
	if len(changes) > 0 { // the extensions for other versions of Python no longer match the sources
		obsolete = []string{extensions, customOpsFile}
	}
	if err := install(dir, linked, obsolete...); err != nil {
		return err
	}
	return python.checkImport(dest, name)
}

func isSame(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// readSources returns the generated Python, and any modules that the user has put
// beside it. Their copies get the header, which lets the writer replace them.
func readSources(library, dir string) (emit.Output, error) {
	out := emit.Output{Library: library}
	paths, err := filetree.Find(func(name string) bool {
		return slices.Contains([]string{".py", ".pyi", ".typed"}, filepath.Ext(name))
	}, dir)
	for _, path := range paths {
		content, readErr := os.ReadFile(path)
		name, relErr := filepath.Rel(dir, path)
		if !emit.HasHeader(content) {
			content = append([]byte("# "+emit.Header+"\n"), bytes.TrimPrefix(content, []byte("\ufeff"))...)
		}
		out.Files, err = append(out.Files, emit.File{Path: filepath.ToSlash(name), Content: content}), errors.Join(err, readErr, relErr)
	}
	return out, err
}
