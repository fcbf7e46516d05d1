//go:build slow

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var frameworks = []string{"torch", "paddle", "mindspore"}

// pythonWith returns an interpreter that has a framework and pytest, or is of a version such as cp311.
func pythonWith(t *testing.T, framework string) string {
	t.Helper()
	variable := strings.ToUpper(framework) + "_PYTHON"
	if os.Getenv(variable) == "" {
		skipOrFail(t, "%s is not set; use make test-slow", variable)
	}
	return os.Getenv(variable)
}

// inEachFramework runs a test in a copy of a library, which it has built as that framework's ops.
func inEachFramework(t *testing.T, library string, test func(f folder, python string)) {
	t.Helper()
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			f, python := copyOf(t, library), pythonWith(t, framework)
			t.Setenv("HOST", framework)
			t.Setenv("CXXFLAGS", "-Wall -Wextra -Werror")
			f.run(opgen, "build", "--framework", framework, "--python", python)
			test(f, python)
		})
	}
}

func copyOf(t *testing.T, library string) folder {
	t.Helper()
	f := newFolder(t)
	f.check(os.CopyFS(f.dir, os.DirFS(library)))
	hosts, err := os.ReadFile("../examples/llm/tests/hosts.py")
	f.check(err)
	f.write("hosts.py", string(hosts))
	return f
}

func TestFrameworksRunTheExample(t *testing.T) {
	inEachFramework(t, "../examples/llm", func(f folder, python string) {
		f.Log(f.run(python, "-m", "pytest", "-q", "--disable-warnings", "tests"))
		f.run(python, "-c", "import llm_ops; assert b'runtime.goexit' not in open(llm_ops._host.LIBRARY_PATH, 'rb').read()")
	})
}

func TestFrameworksAgreeWithTheRuntime(t *testing.T) {
	needTools(t)
	own := copyOf(t, "testdata/conformance")
	own.run(opgen, "build", "--python", "python")
	own.run("python", "table.py", ".")
	own.expect(own.read("eager"), "times: [('int16', (2,), [4, 6])]", "gradient of square: [('float64', (3,), [8.0, 18.0, 32.0])]")
	inEachFramework(t, "testdata/conformance", func(f folder, python string) {
		refusals := f.run(python, "table.py", ".")
		for _, mode := range []string{"eager", "compiled"} {
			if diff := cmp.Diff(own.read("eager"), f.read(mode)); diff != "" {
				f.Errorf("%s, from the runtime's results:\n%s\n%s", mode, diff, refusals)
			}
		}
	})
}

func TestFrameworksRefuseWhatNeedsGo(t *testing.T) {
	f, python := newFolder(t), pythonWith(t, "mindspore")
	build := []string{opgen, "build", "--framework", "mindspore", "--python", python}
	_, log := copyExample(t).exits(1, build...)
	f.expect(log, "all_reduce cannot be an op of mindspore: it is a comm op", "transpose cannot be an op of mindspore: it is a view")

	f.run(opgen, "init", "--name", "my_ops")
	f.write("opgen.yaml", f.read("opgen.yaml")+"kernels: kernels\n")
	f.write("kernels/none.cc", "")
	_, log = f.exits(1, build...)
	if f.expect(log, "scale.yaml:", "scale cannot be an op of mindspore: it has no kernel in C++"); f.has("build") {
		t.Error("a refused build has left a package")
	}
}

func TestFrameworksLinkCudaKernels(t *testing.T) {
	f, python := copyOf(t, "../examples/llm"), pythonWith(t, "torch")
	useRealNvcc(t)
	f.run(opgen, "build", "--framework", "torch", "--python", python, "--kernels", filepath.Join(checkout, "e2e/testdata/swiglu.cu"))
	f.expect(f.run(python, "-c", `
import llm_ops, torch
print(llm_ops.swiglu(torch.zeros(1), torch.ones(1)))
print(llm_ops._host.survey()["swiglu"])`), "tensor([0.])", "(3, 0)")
}
