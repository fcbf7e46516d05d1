package emit

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"
)

// Writing files that no manifest lists.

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

// Replace gives a built file, such as an object, its content in one step, unless
// it has it already. A process that has the old file open keeps the old content.
// Whether the file may be replaced is for the caller to know, under a [Lock].
func Replace(name string, content []byte) error { return Overwrite([]File{{name, content}}) }

// Overwrite is [Replace] for several files, whose paths are the system's own.
// If one cannot be written, none is replaced.
func Overwrite(files []File) error {
	staged, files := make([]string, len(files)), slices.Clone(files)
	err := inParallel(len(files), func(i int) error {
		if target, err := filepath.EvalSymlinks(files[i].Path); err == nil { // a link stays one
			files[i].Path = target
		}
		name, content, mode := files[i].Path, files[i].Content, os.FileMode(0o666)
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not a regular file", name)
		} else if err == nil {
			mode = info.Mode().Perm()
		}
		if old, err := os.ReadFile(name); err == nil && bytes.Equal(old, content) {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		staged[i] = filepath.Join(filepath.Dir(name), fmt.Sprintf("%s-%d-%d", stagingName, os.Getpid(), i))
		return os.WriteFile(staged[i], content, mode)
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
