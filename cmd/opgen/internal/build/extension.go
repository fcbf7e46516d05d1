// Package build is "opgen build": it makes a Python package or a shared library
// from a generated library, with only Go, a C compiler and for Python its headers.
package build

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

const extensions = "_native.cpython-*.so"

// Extension leaves the Python package of an up-to-date library in dest, and those of the libraries that it bundles.
func Extension(config *project.Config, python *Python, dest string) error {
	packages, err := readPackages(config, dest)
	if err != nil {
		return err
	}
	linked, err := link(config.Out, flavor{
		name: python.Include, file: "_native" + python.Suffix,
		packages: append(opgen.Names(config.Bundle), gotool.Module+"/pybridge"), tag: buildTag, env: []string{python.includeFlags()},
	})
	if err != nil {
		return err
	}
	for _, sources := range packages {
		dir := filepath.Join(dest, sources.Library)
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
		linked = nil // it belongs to the first
	}
	return python.checkImport(dest, packages[len(packages)-1].Library)
}

func readPackages(config *project.Config, dest string) (packages []emit.Output, err error) {
	configs := []*project.Config{config}
	for _, path := range config.Bundle {
		other, err := config.Other(path.Name)
		if err == nil && slices.ContainsFunc(configs, func(c *project.Config) bool { return c.Name.Name == other.Name.Name }) {
			err = fmt.Errorf("another library here is named %s too", other.Name.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("%v: cannot bundle %s: %w", path.Pos, path.Name, err)
		}
		configs = append(configs, other)
	}
	for i, c := range configs {
		name := c.Name.Name
		from := filepath.Join(c.Out, pytarget.Dir(name))
		if isSame(from, filepath.Join(dest, name)) {
			return nil, fmt.Errorf("%s holds the generated sources, which would soon be newer than an extension there: choose another --dest", dest)
		}
		sources, err := readSources(name, from)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			sources.Files = append(sources.Files, pytarget.BundledNative(configs[i-1].Name.Name))
			slices.SortFunc(sources.Files, func(a, b emit.File) int { return strings.Compare(a.Path, b.Path) })
		}
		packages = append(packages, sources)
	}
	return packages, nil
}

func isSame(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// readSources returns the generated Python, and any modules that the user has put
// beside it. Their copies get the header, which lets the writer replace them.
func readSources(library, dir string) (emit.Output, error) {
	files, err := readTree(dir, ".py", ".pyi", ".typed")
	for i, file := range files {
		if !emit.HasHeader(file.Content) {
			files[i].Content = append([]byte("# "+emit.Header+"\n"), bytes.TrimPrefix(file.Content, []byte("\ufeff"))...)
		}
	}
	return emit.Output{Library: library, Files: files}, err
}
