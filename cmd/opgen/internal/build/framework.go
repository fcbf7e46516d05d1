package build

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/cxx"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/progress"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/frameworktarget"
	"github.com/goopgen/go-opgen/emit/gotarget"
	"github.com/goopgen/go-opgen/frameworks"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

const customOpsFile = "_ops.so"

// CustomOps generates a library, and leaves it in dest as a package of a framework's custom ops.
// It builds and checks the package in the cache, so a failure leaves dest as it was.
func CustomOps(run *generate.Run, framework frameworktarget.Framework, python, dest string) error {
	config := run.Config
	python, err := findFramework(python, framework)
	if err != nil {
		return err
	}
	lib, err := run.LoadQuietly()
	if err != nil {
		return err
	}
	target, report := frameworktarget.Target{Framework: framework}, new(opgen.Report)
	if target.Check(lib, report); len(config.Kernels) == 0 {
		report.Errorf(lib.Pos, "custom ops need kernels in C++ or CUDA").Hintf("list them under kernels")
	}
	if fmt.Fprint(run.Log, report); report.Errors() > 0 {
		return generate.ErrReported
	}
	if err := run.Generate(); err != nil {
		return err
	}
	sources, err := project.CustomOps(lib, framework)
	if err != nil {
		return err
	}

	out, err := filepath.Abs(config.Out)
	if err != nil {
		return err
	}
	scratch, err := cache.Path("frameworks", out, python, string(framework))
	if err != nil {
		return err
	}
	unlock, err := lockScratch(scratch)
	if err != nil {
		return err
	}
	defer unlock()
	staged := filepath.Join(scratch, lib.Name)
	if _, err := emit.Write(staged, sources); err != nil {
		return err
	}
	compile := exec.Command(python, "-I", "-c", frameworks.BuildScript, string(framework), staged, filepath.Join(out, cxx.ObjectName), scratch)
	step := progress.Start(run.Log, "compiling for "+string(framework), 0)
	output, err := compile.CombinedOutput()
	if step.End(); err != nil {
		return fmt.Errorf("compiling for %s: %w\n%s", framework, err, output)
	}
	if err := checkFunctions(lib, framework, python, scratch, out, run.Log); err != nil {
		return err
	}

	library, err := os.ReadFile(filepath.Join(staged, customOpsFile))
	if err != nil {
		return err
	}
	dir := filepath.Join(dest, lib.Name)
	if _, err := emit.Write(dir, sources); err != nil {
		return err
	}
	return install(dir, map[string][]byte{customOpsFile: library}, extensions)
}

// findFramework returns the interpreter's absolute path, without following links, which would leave a venv.
func findFramework(python string, framework frameworktarget.Framework) (string, error) {
	path, err := exec.LookPath(python)
	if err != nil {
		return "", err
	}
	const script = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)"
	if exec.Command(path, "-I", "-c", script, string(framework)).Run() != nil {
		return "", fmt.Errorf("%s has no package %s: install it there, or pass another --python", python, framework)
	}
	return filepath.Abs(path)
}

// checkFunctions imports the package, and reports the ops whose kernel or gradient it lacks, since that is in Go or nowhere.
func checkFunctions(lib *opgen.Library, framework frameworktarget.Framework, python, dir, goPackage string, log io.Writer) error {
	const script = `import importlib, json, pathlib, sys
sys.path.insert(0, sys.argv[1])
pathlib.Path(sys.argv[3]).write_text(json.dumps(importlib.import_module(sys.argv[2] + "._host").survey()))`
	path := filepath.Join(dir, "survey.json")
	if output, err := exec.Command(python, "-I", "-B", "-c", script, dir, lib.Name, path).CombinedOutput(); err != nil {
		return fmt.Errorf("the built package does not import: %w\n%s", err, output)
	}
	var counts map[string][2]int
	text, err := os.ReadFile(path)
	if err := errors.Join(err, json.Unmarshal(text, &counts)); err != nil {
		return err
	}

	inGo, r := namesInGo(goPackage), new(opgen.Report)
	for _, op := range lib.Callable() {
		switch kernels, gradients := counts[op.Name][0], counts[op.Name][1]; {
		case kernels == 0:
			r.Errorf(op.Pos, "%s cannot be an op of %s: it has no kernel in C++ or CUDA, and one in Go needs Go", op.Name, framework).
				Hintf("register one for %s::%s", lib.Name, op.Class.Name)
		case gradients == 0 && inGo[gotarget.GradientType(op)]:
			r.Errorf(op.Pos, "%s cannot be an op of %s: its gradient is in Go", op.Name, framework).Hintf("give it formulas, or a gradient function in C++")
		}
	}
	if fmt.Fprint(log, r); r.Errors() > 0 {
		return generate.ErrReported
	}
	return nil
}

// namesInGo returns the identifiers in the user's own files of a Go package.
func namesInGo(dir string) map[string]bool {
	names := map[string]bool{}
	entries, _ := os.ReadDir(dir) // it has just been written to
	for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".go" }) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil || ast.IsGenerated(file) || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		for node := range ast.Preorder(file) {
			if name, ok := node.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
	}
	return names
}
