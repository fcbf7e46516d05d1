package emit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ManifestName is the file that lists what was generated into a folder, so that
// a later run can remove what it no longer writes.
const ManifestName = ".opgen-manifest"

const (
	manifestFormat = 1
	formatPrefix   = "format "
	libraryPrefix  = "library "
	countPrefix    = "files " // it shows that no line is lost
)

// Manifest returns the manifest that [Write] puts beside the files.
func (o Output) Manifest() File {
	text := []byte("# " + Header + "\n" + formatPrefix + strconv.Itoa(manifestFormat) + "\n" + libraryPrefix + o.Library + "\n")
	text = append(text, countPrefix+strconv.Itoa(len(o.Files))+"\n"...)
	for _, file := range o.Files {
		text = append(append(text, file.Path...), '\n')
	}
	return File{ManifestName, text}
}

// readManifest returns the paths that the manifest lists. If it is lost or
// damaged, sound is false, and paths are those that could still be read.
func readManifest(root *os.Root, library string) (paths []string, sound bool, err error) {
	text, err := root.ReadFile(ManifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	versioned, damaged, count := false, !HasHeader(text) || !bytes.HasSuffix(text, []byte("\n")), ""
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		number, isFormat := strings.CutPrefix(line, formatPrefix)
		switch format, _ := strconv.Atoi(number); {
		case line == "" || HasHeader([]byte(line)):
		case isFormat && format > manifestFormat:
			return nil, false, fmt.Errorf("%s has format %d, but this opgen reads up to %d: upgrade it",
				filepath.Join(root.Name(), ManifestName), format, manifestFormat)
		case isFormat:
			versioned = format == manifestFormat
		case strings.HasPrefix(line, countPrefix):
			count = line[len(countPrefix):]
		case strings.HasPrefix(line, libraryPrefix):
			if owner := line[len(libraryPrefix):]; owner != library && !damaged {
				return nil, false, fmt.Errorf("%s holds the library %s: choose another output folder, or if %s is its new name, delete %s",
					root.Name(), owner, library, filepath.Join(root.Name(), ManifestName))
			}
		case !isPlainPath(line) || strings.ContainsAny(line[:1], "<=>|"): // the marks of a merge conflict
			damaged = true
		default:
			paths = append(paths, line)
		}
	}
	return paths, versioned && !damaged && count == strconv.Itoa(len(paths)), nil
}

// isPlainPath reports whether name stays within a folder, and fits on a line.
func isPlainPath(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && name != "." && !strings.ContainsAny(name, "\\\r\n\x00")
}

// survey stands in for a manifest. It lists the files at the top of the folder,
// and under the subfolders that files go to, except where another run has a manifest.
func survey(root *os.Root, files []File) (paths []string, err error) {
	var tops []string
	for _, file := range files {
		if top, _, nested := strings.Cut(file.Path, "/"); nested {
			tops = append(tops, top)
		}
	}
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if !entry.IsDir() {
			paths = append(paths, name)
			return nil
		}
		top, _, _ := strings.Cut(name, "/")
		if _, err := root.Lstat(path.Join(name, ManifestName)); err == nil || !slices.Contains(tops, top) {
			return fs.SkipDir
		}
		return nil
	})
	return paths, err
}
