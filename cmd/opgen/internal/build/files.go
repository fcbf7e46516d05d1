package build

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/internal/filetree"
)

// The files that go into a build, and that come out.

// readTree returns the files under dir that have one of the extensions.
func readTree(dir string, extensions ...string) (files []emit.File, err error) {
	paths, err := filetree.Find(func(name string) bool { return slices.Contains(extensions, filepath.Ext(name)) }, dir)
	for _, path := range paths {
		content, readErr := os.ReadFile(path)
		name, relErr := filepath.Rel(dir, path)
		files, err = append(files, emit.File{Path: filepath.ToSlash(name), Content: content}), errors.Join(err, readErr, relErr)
	}
	return files, err
}

// lockScratch makes a folder in the cache, for one build at a time.
func lockScratch(dir string) (unlock func(), err error) {
	cache.Trim(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return emit.Lock(dir)
}

// install puts linked files in dir, and removes those that a pattern matches and that are not among them.
func install(dir string, files map[string][]byte, obsolete ...string) error {
	unlock, err := emit.Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	for name, content := range files {
		err = errors.Join(err, emit.Replace(filepath.Join(dir, name), content))
	}
	for _, pattern := range append(obsolete, kernelLibraries) {
		others, _ := fs.Glob(os.DirFS(dir), pattern) // it fails only for a malformed pattern
		for _, other := range others {
			if files[other] == nil {
				err = errors.Join(err, os.Remove(filepath.Join(dir, other)))
			}
		}
	}
	return err
}
