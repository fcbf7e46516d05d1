package build

import (
	_ "embed" // for the CMake file
	"path"
	"path/filepath"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpptarget"
	"github.com/goopgen/go-opgen/project"
)

//go:embed config.cmake
var cmakeConfig string

// SharedLibrary leaves an up-to-date library, its headers and a CMake package in
// a folder of dest, where CMake looks for it.
func SharedLibrary(config *project.Config, dest string) error {
	name := config.Name.Name
	dir, file, symbol := filepath.Join(dest, name+"-cpp"), "lib"+name+".so", cpptarget.ConnectSymbol(name)
	out, err := readHeaders(name, filepath.Join(config.Out, cpptarget.Dir))
	if err != nil {
		return err
	}
	out.Files = append(out.Files, emit.File{
		Path:    path.Join("lib", "cmake", name, name+"Config.cmake"),
		Content: []byte("# " + emit.Header + "\n" + cmakeConfig),
	})
	linked, err := link(config.Out, flavor{
		name:     "c++",
		file:     file,
		packages: []string{gotool.Module + "/runtime/native"},
		// With -Bsymbolic, each of several such libraries in a program keeps to its own runtime.
		linkerFlags: []string{"-Wl,-soname," + file + ",-Bsymbolic,--no-undefined,--defsym=" + symbol + "=opgen_program"},
	})
	if err != nil {
		return err
	}
	if _, err := emit.Write(dir, out); err != nil {
		return err
	}
	return install(filepath.Join(dir, "lib"), linked)
}

// readHeaders leaves out any that is not ours, which the writer could not replace later.
func readHeaders(library, dir string) (emit.Output, error) {
	out := emit.Output{Library: library}
	headers, err := readTree(dir, ".h")
	for _, header := range headers {
		if emit.HasHeader(header.Content) {
			out.Files = append(out.Files, emit.File{Path: path.Join("include", header.Path), Content: header.Content})
		}
	}
	return out, err
}
