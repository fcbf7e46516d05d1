// Package gotool runs the go command, and makes a module depend on this very opgen.
package gotool

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/goopgen/go-opgen/internal/command"
)

// Module is opgen's own module path.
const Module = "github.com/goopgen/go-opgen"

// goVersion is the oldest Go that builds the runtime.
const goVersion = "1.26.0"

// Go runs the go command in one folder.
type Go struct {
	Dir string
	Env []string // added to the process's
}

// Run returns the command's output. If it fails, the error has what it printed.
func (g Go) Run(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = g.Dir
	cmd.Env = append(cmd.Environ(), g.Env...)
	output, err := command.Output(cmd)
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return output, nil
}

// Tags returns a flag with the build tags of GOFLAGS and one more. A flag with that one alone would drop them.
func (g Go) Tags(more string) (string, error) {
	flags, err := g.Run("env", "GOFLAGS")
	var tags []string
	for flag := range strings.FieldsSeq(flags) {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.Split(list, ",")
		}
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == more })
	return "-tags=" + strings.Trim(strings.Join(append(tags, more), ","), ","), err
}

// EnclosingModule returns the go.mod that governs the folder, or "".
func (g Go) EnclosingModule() (string, error) {
	path, err := g.Run("env", "GOMOD")
	if path == os.DevNull {
		path = ""
	}
	return path, err
}

// InWorkspace reports whether a go.work governs the folder.
func (g Go) InWorkspace() (bool, error) {
	path, err := g.Run("env", "GOWORK")
	return path != "" && path != "off", err
}

// NewModule returns the go.mod of an empty module.
func NewModule(path string) []byte {
	return []byte("module " + modfile.AutoQuote(path) + "\n\ngo " + goVersion + "\n")
}

// Require returns goMod with a requirement of opgen, unless it has one or is
// opgen's own. An opgen that was built from a checkout points at that checkout,
// so all this works while the module is unpublished.
func Require(goMod []byte) ([]byte, error) {
	file, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return nil, err
	}
	if file.Module != nil && file.Module.Mod.Path == Module {
		return goMod, nil
	}
	for _, requirement := range file.Require {
		if requirement.Mod.Path == Module {
			return goMod, nil
		}
	}
	version, checkout, err := origin()
	if err != nil {
		return nil, err
	}
	if err = file.AddRequire(Module, version); err == nil && checkout != "" {
		err = file.AddReplace(Module, "", checkout, "")
	}
	if err != nil {
		return nil, err
	}
	return file.Format()
}

// Version returns the version that this binary was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}

// origin returns the published version of this binary, or else its checkout.
func origin() (version, checkout string, err error) {
	checkout = os.Getenv("OPGEN_SOURCE")
	if info, ok := debug.ReadBuildInfo(); ok && checkout == "" && info.Main.Sum != "" && info.Main.Replace == nil {
		return info.Main.Version, "", nil
	}
	if _, file, _, ok := runtime.Caller(0); ok && checkout == "" {
		checkout = strings.TrimSuffix(file, "/cmd/opgen/internal/gotool/gotool.go")
	}
	goMod, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	if err != nil || modfile.ModulePath(goMod) != Module {
		return "", "", errors.New("the source of this opgen is not at " + checkout + ": set OPGEN_SOURCE to a checkout of it")
	}
	checkout, err = filepath.Abs(checkout)
	return "v0.0.0", checkout, err
}
