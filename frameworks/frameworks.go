// Package frameworks holds the C++ and Python that make a library's kernels custom
// ops of PyTorch, Paddle and MindSpore, with no Go in the process.
//
// csrc/host does for a kernel what package runtime does, from the table that
// emit/frameworktarget writes. Each framework adds one C++ and one Python file, named after it.
package frameworks

import (
	"embed"
	"io/fs"
)

//go:embed csrc
var cpp embed.FS

//go:embed python/*.py
var python embed.FS

// BuildScript compiles a package's C++ with the framework's own tools.
//
//go:embed build.py
var BuildScript string

// Sources returns the C++ and the Python of all frameworks, as they lie in a package.
func Sources() (fs.FS, fs.FS) {
	modules, err := fs.Sub(python, "python")
	if err != nil {
		panic(err) // only for a malformed name
	}
	return cpp, modules
}
