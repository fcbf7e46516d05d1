package emit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/gofrs/flock"
)

// stagingName is the folder where files wait until all of them are written.
const stagingName = ".opgen-staging"

// Write makes dir hold the files, and returns what it changed.
//
// It touches only files whose bytes differ, replaces each in one step, and
// removes those that an earlier Write made and this one does not. It never
// replaces or removes a file that lacks [Header], and never reaches outside dir,
// not even through a link. If a file or another library is in its way, or the
// disk is full, it changes nothing.
func Write(dir string, out Output) ([]Change, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err := Lock(dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	changes, err := plan(root, out)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(apply(root, changes), root.RemoveAll(stagingName)); err != nil {
		return nil, fmt.Errorf("writing to %s: %w", dir, err)
	}
	return changes, nil
}

// Lock waits until no other opgen works in dir, and keeps them out until unlock.
func Lock(dir string) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // where a folder cannot be locked
		lock = flock.New(filepath.Join(dir, ".opgen-lock"))
	}
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	return func() { _ = lock.Unlock() }, nil // the lock ends with the process anyway
}

// apply is ordered so that, wherever it is killed, the manifest lists every file
// of ours on disk: removals, then the manifest, then the rest.
func apply(root *os.Root, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := errors.Join(root.RemoveAll(stagingName), root.Mkdir(stagingName, 0o777)); err != nil {
		return err
	}
	staged := func(i int) string { return path.Join(stagingName, strconv.Itoa(i)) }
	err := inParallel(len(changes), func(i int) error {
		if changes[i].New == nil {
			return nil
		}
		return root.WriteFile(staged(i), changes[i].New, 0o666)
	})
	if err != nil {
		return err
	}

	var installs []int
	for i, change := range changes {
		switch {
		case change.New == nil:
			if err := remove(root, change.Path); err != nil {
				return err
			}
		case change.Path == ManifestName:
			installs = slices.Insert(installs, 0, i)
		default:
			installs = append(installs, i)
		}
	}
	made := map[string]bool{".": true}
	for _, i := range installs {
		if dir := path.Dir(changes[i].Path); !made[dir] {
			if err := root.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			made[dir] = true
		}
		if err := root.Rename(staged(i), changes[i].Path); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes a file, and the folders that this leaves empty.
func remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			break // it is a link, or has other files
		}
	}
	return nil
}

// Replace gives a built file, such as an object, its content in one step, unless
// it has it already. A process that has the old file open keeps the old content.
// Whether the file may be replaced is for the caller to know, under a [Lock].
func Replace(name string, content []byte) error { return Overwrite([]File{{name, content}}) }

// Overwrite is [Replace] for several files, whose paths are the system's own.
// If one cannot be written, none is replaced.
func Overwrite(files []File) error {
	staged := make([]string, len(files))
	err := inParallel(len(files), func(i int) error {
		name, content := files[i].Path, files[i].Content
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not a regular file", name)
		}
		if old, err := os.ReadFile(name); err == nil && bytes.Equal(old, content) {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		staged[i] = filepath.Join(filepath.Dir(name), fmt.Sprintf("%s-%d-%d", stagingName, os.Getpid(), i))
		return os.WriteFile(staged[i], content, 0o666)
	})
	for i, name := range staged {
		if name != "" && err == nil {
			err = os.Rename(name, files[i].Path)
		}
		if name != "" && err != nil {
			_ = os.Remove(name) // the first error is the one to tell
		}
	}
	return err
}
