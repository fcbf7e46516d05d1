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

// The go command would compile a whole package again for a changed object. So compiled kernels
// are hidden from it, and go straight to the linker, under names that change with their content.
//
// All thread-local data of a shared library with Go in it must fit in a small reserve of
// glibc's, and the CUDA runtime's does not. So kernels that use it get a library of their own.

const kernelLibraries = "libopgen_kernels_*.so"

// stageKernels puts each package's kernels in the scratch folder, and returns their file names.
func (b *builder) stageKernels(splitOffCuda bool) (names []string, err error) {
	listed, err := b.run("list", "-deps", "-f", "{{if .SysoFiles}}{{.Dir}}{{end}}", "./"+mainDir)
	if err != nil {
		return nil, err
	}
	for dir := range strings.Lines(listed) {
		path := filepath.Join(strings.TrimSuffix(dir, "\n"), cxx.ObjectName)
		object, err := os.ReadFile(path)
		if err != nil {
			continue // the package's object is someone else's
		}
		digest := cache.Digest(object)[:16]
		name := "kernels_" + digest + ".o"
		if splitOffCuda && bytes.Contains(object, []byte("__cudaRegisterFatBinary")) {
			name = strings.Replace(kernelLibraries, "*", digest, 1) // a process loads each name only once
			err = cxx.LinkShared(path, b.path(name))
		} else {
			err = os.WriteFile(b.path(name), object, 0o666)
		}
		if err != nil {
			return nil, fmt.Errorf("linking the kernels of %s: %w", filepath.Dir(path), err)
		}
		b.overlay[path], names = "", append(names, name)
	}
	return names, nil
}
