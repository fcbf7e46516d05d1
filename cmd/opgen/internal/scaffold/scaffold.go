// Package scaffold is "opgen scaffold": it writes the skeleton of a kernel.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit/cpptarget"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/internal/filetree"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

// Languages are those that a kernel can be written in.
var Languages = []string{"go", "cpp", "cuda", "python"}

// A Skeleton is a file to write.
type Skeleton struct {
	Path    string
	Content []byte
	Advice  string // what else its author must do, or ""
}

// New returns the skeleton of op's kernel, at the path where the build will find it.
func New(config *project.Config, lib *opgen.Library, op *opgen.Op, language string, device opgen.Device) (s Skeleton, err error) {
	if !op.Supports(device) {
		return s, fmt.Errorf("%v: the spec of %s rules out %v", op.Pos, op.Name, device)
	}
	// Go and Python both pass over a file that starts with an underscore.
	stem := strings.ToLower(strings.TrimLeft(op.Name, "_"))
	if device != opgen.CPU && language != "cuda" && !op.View {
		stem += "_" + device.Name()
	}
	switch language {
	case "go": // the suffix keeps Go from reading a platform, or "test", into the name
		s.Path = filepath.Join(config.Out, stem+"_kernel.go")
		s.Content, err = config.GoTarget().Skeleton(lib, op, device)
	case "python":
		s.Path, s.Content = filepath.Join(config.Out, pytarget.KernelsDir(lib.Name), stem+".py"), pytarget.Skeleton(op, device)
	default:
		dir := filepath.Join(config.Dir, "kernels")
		if i := slices.IndexFunc(config.Kernels, filetree.IsFolder); i >= 0 {
			dir = config.Kernels[i]
		} else {
			s.Advice = "To compile it, list the folder in the config, as in \"kernels: kernels\"."
		}
		s.Path, s.Content = filepath.Join(dir, stem+map[string]string{"cpp": ".cc", "cuda": ".cu"}[language]), cpptarget.Skeleton(lib, op, device)
	}
	if op.Infer && (language != "go" || device != opgen.CPU) {
		s.Advice = strings.TrimSpace(s.Advice + " Its spec says infer, so it also needs an infer function, as in a skeleton in Go for the cpu.")
	}
	return s, err
}

// Write fails if the file exists.
func (s Skeleton) Write() error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(s.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and scaffold overwrites nothing: pass another --file, or - to print the skeleton", s.Path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(s.Content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(s.Path))
	}
	return nil
}
