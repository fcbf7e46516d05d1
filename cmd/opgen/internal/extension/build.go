// Package extension is "opgen build": it makes an importable Python package from
// a generated library, with only Go, a C compiler and Python's headers.
package extension

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/project"
)

// Build leaves the package of an up-to-date library in dest.
func Build(config *project.Config, python *Python, dest string) error {
	library, err := compile(config.Out, python)
	if err != nil {
		return err
	}
	name := config.Name.Name
	dir := filepath.Join(dest, name)
	if err := copySources(filepath.Join(config.Out, pytarget.Dir(name)), dir); err != nil {
		return err
	}
	unlock, err := emit.Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	if err := emit.Replace(filepath.Join(dir, "_native"+python.Suffix), library); err != nil {
		return err
	}
	return python.checkImport(dest, name)
}

// copySources copies the generated Python, under the writer's rules.
func copySources(from, to string) error {
	source, err := os.Stat(from)
	if err != nil {
		return err
	}
	if target, err := os.Stat(to); err == nil && os.SameFile(source, target) {
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	var files []emit.File
	for _, entry := range entries {
		if entry.Type()&fs.ModeType != 0 {
			continue
		}
		content, err := os.ReadFile(filepath.Join(from, entry.Name()))
		if err != nil {
			return fmt.Errorf("copying the package: %w", err)
		}
		if emit.HasHeader(content) {
			files = append(files, emit.File{Path: entry.Name(), Content: content})
		}
	}
	_, err = emit.Write(to, files)
	return err
}
