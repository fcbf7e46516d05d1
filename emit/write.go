package emit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// stagingName is the folder where files wait until all of them are written.
const stagingName = ".opgen-staging"

// Write makes dir hold the files, and returns what it changed.
//
// It touches only files whose bytes differ, replaces each in one step, and
// removes those that an earlier Write made and this one does not. It never
// replaces or removes a file that lacks [Header], and never reaches outside dir,
// not even through a link. If a file or another library is in its way, a folder is
// read-only, or the disk is full, it changes nothing.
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

// WasInterrupted reports whether a [Write] into dir has left work behind, which the next one clears away.
func WasInterrupted(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, stagingName))
	return err == nil
}

// apply is ordered so that, wherever it is killed, the manifest lists every file
// of ours on disk: removals, then the manifest, then the rest.
func apply(root *os.Root, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := checkWritable(root, changes); err != nil {
		return err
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

// checkWritable tries each subfolder that will change, so that none stops the work halfway.
func checkWritable(root *os.Root, changes []Change) error {
	tried := map[string]bool{".": true}
	for _, change := range changes {
		for dir := path.Dir(change.Path); !tried[dir]; dir = path.Dir(dir) {
			tried[dir] = true
			probe := path.Join(dir, stagingName)
			if err := root.Mkdir(probe, 0o777); errors.Is(err, fs.ErrNotExist) {
				continue // it will be made in the folder above
			} else if err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
			if err := root.Remove(probe); err != nil {
				return err
			}
			break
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
