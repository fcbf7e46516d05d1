package emit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/aymanbagabas/go-udiff"
)

// A Change is the difference between one file on disk and what was generated.
type Change struct {
	Path     string
	Old, New []byte // nil if the file is absent
}

// Unified returns the change as a unified diff. A file that comes or goes takes one line.
func (c Change) Unified() string {
	switch {
	case c.Old == nil:
		return "missing: " + c.Path + "\n"
	case c.New == nil:
		return "left over: " + c.Path + "\n"
	}
	return udiff.Unified("a/"+c.Path, "b/"+c.Path, string(c.Old), string(c.New))
}

// Diff returns what [Write] would change in dir, sorted by path, and writes nothing.
func Diff(dir string, out Output) ([]Change, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		var changes []Change
		for _, file := range append([]File{out.Manifest()}, out.Files...) {
			changes = append(changes, Change{Path: file.Path, New: file.Content})
		}
		return changes, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	return plan(root, out)
}

func plan(root *os.Root, out Output) ([]Change, error) {
	wanted := map[string]bool{ManifestName: true}
	for _, file := range out.Files {
		if !isPlainPath(file.Path) || wanted[file.Path] || !HasHeader(file.Content) {
			return nil, fmt.Errorf("cannot write %q: a generated file needs a relative path of its own, and emit.Header on its first line", file.Path)
		}
		wanted[file.Path] = true
	}
	earlier, sound, err := readManifest(root, out.Library)
	if err == nil && !sound {
		earlier, err = survey(root, out.Files)
	}
	if err != nil {
		return nil, err
	}

	all := append([]File{out.Manifest()}, out.Files...)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(earlier))) {
		if !wanted[name] {
			all = append(all, File{Path: name})
		}
	}
	changes, refusals := make([]Change, len(all)), make([]error, len(all))
	_ = inParallel(len(all), func(i int) error { // every refusal is reported, not just the first
		changes[i], refusals[i] = compare(root, all[i], sound && slices.Contains(earlier, all[i].Path))
		return nil
	})
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Path == "" })
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, errors.Join(refusals...)
}

// compare returns the change that file needs, or the zero Change. A file with
// no content is one that is no longer generated.
func compare(root *os.Root, file File, listed bool) (Change, error) {
	old, ours, err := readOwn(root, file.Path, listed)
	switch absent := errors.Is(err, fs.ErrNotExist); {
	case file.Content == nil && (absent || errors.Is(err, syscall.ENOTDIR) || err == nil && !ours):
		return Change{}, nil
	case absent:
		return Change{Path: file.Path, New: file.Content}, nil
	case err != nil:
		return Change{}, fmt.Errorf("in %s: %w", root.Name(), err)
	case !ours:
		return Change{}, fmt.Errorf("%s was not written by opgen, so it will not be replaced: move it, or choose another output folder",
			filepath.Join(root.Name(), file.Path))
	case file.Content != nil && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), file.Content):
		return Change{}, nil // a checkout on Windows may have other line endings
	}
	return Change{file.Path, old, file.Content}, nil
}

// readOwn returns a file's content, if the file is ours. Its header proves that,
// even below a mark of a merge conflict. A crash can leave a listed file empty.
func readOwn(root *os.Root, name string, listed bool) (content []byte, ours bool, err error) {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false, err
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()

	const headLength = 512
	var text bytes.Buffer
	if _, err := io.CopyN(&text, file, headLength); err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	head := text.Bytes()
	if bytes.HasPrefix(head, []byte("<<<<<<<")) {
		_, head, _ = bytes.Cut(head, []byte("\n"))
	}
	if !HasHeader(head) && name != ManifestName && (!listed || info.Size() > 0) {
		return nil, false, nil
	}
	text.Grow(int(info.Size()) + bytes.MinRead)
	_, err = text.ReadFrom(file)
	return text.Bytes(), true, err
}
