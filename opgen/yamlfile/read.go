// Package yamlfile finds and parses YAML files for dialects and the config. It
// gives every node a position, and turns every fault into a diagnostic.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/goopgen/go-opgen/opgen"
)

// MaxFileSize bounds one file, in bytes.
const MaxFileSize = 16 << 20

// ConfigName is the name of opgen's config file, which is never taken for a spec.
const ConfigName = "opgen.yaml"

// Read returns the named files, and the .yaml and .yml files anywhere under the
// named folders, sorted by path. It passes over hidden files and folders, and
// reads no file twice.
func Read(paths ...string) ([]*opgen.File, error) {
	f := finder{seen: map[string]bool{}}
	for _, path := range paths {
		if err := f.visit(filepath.Clean(path)); err != nil {
			return nil, err
		}
	}
	slices.Sort(f.found)

	files := make([]*opgen.File, len(f.found))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < len(files) && err == nil; i += workers {
				files[i], err = ReadFile(f.found[i])
			}
			return err
		})
	}
	return files, group.Wait()
}

// ReadFile returns one file, decoded as its byte-order mark says.
func ReadFile(path string) (*opgen.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; split it", path, MaxFileSize>>20)
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &opgen.File{Path: path, Text: text}, nil
}

type finder struct {
	found []string
	seen  map[string]bool // by real path, so that links neither repeat nor loop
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
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		name := entry.Name()
		child, isSpec := filepath.Join(path, name), isSpecName(name)
		switch {
		case strings.HasPrefix(name, "."):
		case entry.Type()&fs.ModeSymlink != 0:
			if info, statErr := os.Stat(child); isSpec || statErr == nil && info.IsDir() {
				err = errors.Join(err, f.visit(child))
			}
		case entry.IsDir() || isSpec && entry.Type().IsRegular():
			err = errors.Join(err, f.add(child, filepath.Join(resolved, name), entry.IsDir()))
		}
	}
	return err
}

func isSpecName(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return (ext == ".yaml" || ext == ".yml") && name != ConfigName
}
