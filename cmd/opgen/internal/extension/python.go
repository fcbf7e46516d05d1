package extension

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// A Python is an interpreter to build for.
type Python struct {
	Executable   string
	Version      []int
	CPython      bool
	FreeThreaded bool
	Include      string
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
    "Suffix": sysconfig.get_config_var("EXT_SUFFIX"),
}))`

// FindPython asks an interpreter about itself, and checks that it can be built for.
func FindPython(executable string) (*Python, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(executable, "-I", "-c", describeSelf)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	var p Python
	if err == nil {
		err = json.Unmarshal(output, &p)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not run as Python 3: %w\n%s", executable, err, bytes.TrimSpace(stderr.Bytes()))
	}
	if !p.CPython || p.FreeThreaded || slices.Compare(p.Version, []int{3, 11}) < 0 {
		return nil, fmt.Errorf("%s is not CPython 3.11 or later, with the GIL", executable)
	}
	if _, err := os.Stat(filepath.Join(p.Include, "Python.h")); err != nil {
		return nil, fmt.Errorf("%s has no C headers; on Debian they are in python3-dev: %w", executable, err)
	}
	return &p, nil
}

// checkImport catches what the linker cannot: a symbol that no one defines.
func (p *Python) checkImport(dir, name string) error {
	const script = "import importlib, sys; sys.path.insert(0, sys.argv[1]); importlib.import_module(sys.argv[2])"
	if output, err := exec.Command(p.Executable, "-I", "-c", script, dir, name).CombinedOutput(); err != nil {
		return fmt.Errorf("the built package does not import: %w\n%s", err, bytes.TrimSpace(output))
	}
	return nil
}
