// Package filetree finds the input files under a set of paths.
package filetree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the named files, and the wanted files anywhere under the named
// folders, sorted. It follows links, passes over hidden files and folders, and
// gives no file twice.
func Find(wanted func(name string) bool, paths ...string) ([]string, error) {
	f := finder{wanted: wanted, seen: map[string]bool{}}
	for _, path := range paths {
		if err := f.visit(filepath.Clean(path)); err != nil {
			return nil, err
		}
	}
	slices.Sort(f.found)
	return f.found, nil
}

// Folders returns those that [Find] would look in, as far as they can be read.
func Folders(paths ...string) []string {
	f := finder{wanted: func(string) bool { return false }, seen: map[string]bool{}}
	for _, path := range paths {
		_ = f.visit(filepath.Clean(path)) // Find reports it
	}
	return f.folders
}

// IsFolder reports whether there is one at the path.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

type finder struct {
	folders []string
	wanted  func(name string) bool
	found   []string
	seen    map[string]bool // by real path, so that links neither repeat nor loop
}

func (f *finder) visit(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return err
	}
	return f.add(path, resolved, info.IsDir())
}

func (f *finder) add(path, resolved string, isDir bool) error {
	if f.seen[resolved] {
		return nil
	}
	f.seen[resolved] = true
	if !isDir {
		f.found = append(f.found, path)
		return nil
	}
	f.folders = append(f.folders, path)
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		name := entry.Name()
		child, wanted := filepath.Join(path, name), f.wanted(name)
		switch {
		case strings.HasPrefix(name, "."):
		case entry.Type()&fs.ModeSymlink != 0:
			if info, statErr := os.Stat(child); wanted || statErr == nil && info.IsDir() {
				err = errors.Join(err, f.visit(child))
			}
		case entry.IsDir() || wanted && entry.Type().IsRegular():
			err = errors.Join(err, f.add(child, filepath.Join(resolved, name), entry.IsDir()))
		}
	}
	return err
}
