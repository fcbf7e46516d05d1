// Package starter is "opgen init": it starts an op library with one working op.
package starter

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

// The files end in .txt, so that Go's tools leave them alone.
//
//go:embed all:files
var files embed.FS

// placeholder stands for the library's name in the files.
const placeholder = "my_ops"

// ErrName means that the library cannot have the name that it was given.
var ErrName = errors.New("pass another with --name")

// Options say what to start, and where.
type Options struct {
	Dir    string
	Name   string // empty means the folder's
	Module string // empty means the enclosing module, or else a new one called Name
}

// Create writes the files, generates, and makes the Go module ready to build.
// It overwrites nothing.
func Create(options Options, log io.Writer) error {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return err
	}
	name := cmp.Or(options.Name, strings.Join(opgen.Words(filepath.Base(dir)), "_"))
	if err := emit.CheckName(name, new(project.Config).Targets()...); err != nil {
		return fmt.Errorf("%w; %w", err, ErrName)
	}
	if existing, _ := build.ImportDir(dir, 0); existing.Name != "" && existing.Name != name {
		return fmt.Errorf("%s already holds the Go package %s: start the library in a folder of its own", options.Dir, existing.Name)
	}
	planned, err := plan(options.Dir, name, log)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	tool := gotool.Go{Dir: dir}
	if err := joinModule(tool, options.Module, name); err != nil {
		return err
	}
	for path, content := range planned {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}

	run := generate.Run{Report: new(opgen.Report), Log: log, Diagnostics: log}
	if run.Config, err = project.ReadConfig(filepath.Join(options.Dir, project.ConfigName), run.Report); err != nil {
		return err
	}
	if err := run.Generate(); err != nil {
		return err
	}
	if _, err := tool.Run("mod", "tidy"); err != nil {
		return err
	}
	fmt.Fprintf(log, `Started %s in %s. There, run:
  go generate         after a change to specs/
  go tool opgen test  to check the kernels
  pip install .       for Python
`, name, options.Dir)
	return nil
}

var adviceIfKept = map[string]string{
	".gitignore":     "add /build/, /dist/ and *.syso to it",
	"pyproject.toml": `for pip to build the library, give it build-backend = "build_backend" and backend-path = ["python"]`,
}

// plan returns the files to write, by path, unless one of them exists.
func plan(dir, name string, log io.Writer) (map[string][]byte, error) {
	planned := map[string][]byte{}
	return planned, fs.WalkDir(files, "files", func(source string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(dir, strings.TrimSuffix(strings.TrimPrefix(source, "files/"), ".txt"))
		if _, err := os.Lstat(path); err == nil {
			if advice, optional := adviceIfKept[filepath.Base(path)]; optional {
				fmt.Fprintf(log, "%s is left as it is; %s.\n", path, advice)
				return nil
			}
			return fmt.Errorf("%s exists, and init overwrites nothing", path)
		}
		content, err := files.ReadFile(source)
		planned[path] = bytes.ReplaceAll(content, []byte(placeholder), []byte(name))
		return err
	})
}

// joinModule makes opgen a tool of the module that the folder is in, or of a new one.
func joinModule(tool gotool.Go, module, name string) error {
	path, err := tool.EnclosingModule()
	if err != nil {
		return err
	}
	own := filepath.Join(tool.Dir, "go.mod")
	goMod := gotool.NewModule(cmp.Or(module, name))
	switch {
	case path == own && module != "":
		return fmt.Errorf("%s exists: leave out --module", own)
	case path == "" || module != "":
		path = own
	default:
		if goMod, err = os.ReadFile(path); err != nil {
			return err
		}
	}
	if goMod, err = gotool.Require(goMod); err != nil {
		return err
	}
	if err := emit.Replace(path, goMod); err != nil {
		return err
	}
	if _, err := tool.Run("mod", "edit", "-tool", gotool.Module+"/cmd/opgen"); err != nil {
		return err
	}
	inWorkspace, err := tool.InWorkspace()
	if inWorkspace {
		_, err = tool.Run("work", "use", filepath.Dir(path))
	}
	return err
}
