package build

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/cxx"
)

// All thread-local data of a shared library with Go in it must fit in a small reserve of
// glibc's, and the CUDA runtime's does not. So kernels that use it get a library of their own.

const kernelLibraries = "libopgen_kernels_*.so"

// splitOffCuda hides such objects from the go command, and returns the libraries for them by file name.
func (b *builder) splitOffCuda() (map[string][]byte, error) {
	listed, err := b.run("list", "-deps", "-f", "{{if .SysoFiles}}{{.Dir}}{{end}}", "./"+mainDir)
	if err != nil {
		return nil, err
	}
	libraries := map[string][]byte{}
	for dir := range strings.Lines(listed) {
		path := filepath.Join(strings.TrimSuffix(dir, "\n"), cxx.ObjectName)
		object, _ := os.ReadFile(path) // a package with none has an object of someone else's
		if !bytes.Contains(object, []byte("__cudaRegisterFatBinary")) {
			continue
		}
		// A process loads each name only once, so other kernels must have another.
		name := strings.Replace(kernelLibraries, "*", cache.DigestAll([]string{string(object)})[:16], 1)
		if err := cxx.LinkShared(path, b.path(name)); err != nil {
			return nil, fmt.Errorf("linking the CUDA kernels of %s: %w", filepath.Dir(path), err)
		}
		if libraries[name], err = os.ReadFile(b.path(name)); err != nil {
			return nil, err
		}
		b.overlay[path] = ""
	}
	return libraries, nil
}
