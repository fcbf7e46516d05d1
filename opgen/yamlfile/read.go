// Package yamlfile finds and parses YAML files for dialects and the config. It
// gives every node a position, and turns every fault into a diagnostic.
package yamlfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/goopgen/go-opgen/internal/filetree"
	"github.com/goopgen/go-opgen/opgen"
)

// maxFileSize bounds one file, in bytes.
const maxFileSize = 16 << 20

// ConfigName is the name of opgen's config file, which is never taken for a spec.
const ConfigName = "opgen.yaml"

// Read returns the named files, and the .yaml and .yml files anywhere under the
// named folders, sorted by path. It passes over hidden files and folders, and
// reads no file twice.
func Read(paths ...string) ([]*opgen.File, error) {
	found, err := filetree.Find(isSpecName, paths...)
	if err != nil {
		return nil, err
	}
	files := make([]*opgen.File, len(found))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < len(files) && err == nil; i += workers {
				files[i], err = ReadFile(found[i])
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
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; split it", path, maxFileSize>>20)
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &opgen.File{Path: path, Text: text}, nil
}

func isSpecName(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return (ext == ".yaml" || ext == ".yml") && name != ConfigName
}
