package build

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
	"github.com/goopgen/go-opgen/internal/command"
)

// A Python is an interpreter to build for.
type Python struct {
	Executable   string
	Version      []int
	CPython      bool
	FreeThreaded bool
	Include      string
	LibraryDir   string
	Library      string // the name to link for embedding
	Suffix       string // of an extension module's file
}

const describeSelf = `
import json, sys, sysconfig
print(json.dumps({
    "Executable": sys.executable,
    "Version": sys.version_info[:2],
    "CPython": sys.implementation.name == "cpython",
    "FreeThreaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    "Include": sysconfig.get_path("include"),
    "LibraryDir": sysconfig.get_config_var("LIBDIR"),
    "Library": "python" + sysconfig.get_config_var("LDVERSION"),
    "Suffix": sysconfig.get_config_var("EXT_SUFFIX"),
}))`

// FindPython asks an interpreter about itself, and checks that it can be built for.
func FindPython(executable string) (*Python, error) {
	output, err := command.Output(exec.Command(executable, "-I", "-c", describeSelf))
	var p Python
	if err == nil {
		err = json.Unmarshal([]byte(output), &p)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not run as Python 3: %w", executable, err)
	}
	if !p.CPython || p.FreeThreaded || slices.Compare(p.Version, []int{3, 11}) < 0 {
		return nil, fmt.Errorf("%s is not CPython 3.11 or later, with the GIL", executable)
	}
	if _, err := os.Stat(filepath.Join(p.Include, "Python.h")); err != nil {
		return nil, fmt.Errorf("%s has no C headers; on Debian they are in python3-dev: %w", executable, err)
	}
	return &p, nil
}

const buildTag = "opgen_python"

func (p *Python) includeFlags() string { return extended("CGO_CPPFLAGS", `"-I`+p.Include+`"`) }

// extended returns a variable of the environment, with flags added once.
func extended(name, flags string) string {
	return name + "=" + strings.TrimSpace(strings.ReplaceAll(os.Getenv(name), flags, "")+" "+flags)
}

// EmbeddingEnv returns the environment in which the go command builds a program
// that embeds this Python.
func (p *Python) EmbeddingEnv() ([]string, error) {
	if _, err := os.Stat(filepath.Join(p.LibraryDir, "lib"+p.Library+".so")); err != nil {
		return nil, fmt.Errorf("%s has no shared library to embed; on Debian it is in libpython3-dev: %w", p.Executable, err)
	}
	link := fmt.Sprintf(`"-L%s" "-Wl,-rpath,%[1]s" -l%s`, p.LibraryDir, p.Library)
	tags, err := gotool.Go{}.Tags(buildTag)
	return []string{p.includeFlags(), extended("CGO_LDFLAGS", link), extended("GOFLAGS", tags)}, err
}

// checkImport catches what the linker cannot: a symbol that no one defines.
func (p *Python) checkImport(dir, name string) error {
	const script = "import importlib, sys; sys.path.insert(0, sys.argv[1]); importlib.import_module(sys.argv[2])"
	if output, err := exec.Command(p.Executable, "-I", "-c", script, dir, name).CombinedOutput(); err != nil {
		return fmt.Errorf("the built package does not import: %w\n%s", err, bytes.TrimSpace(output))
	}
	return nil
}
