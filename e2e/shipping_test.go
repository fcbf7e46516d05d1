//go:build slow

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// installed returns a command that runs a new venv's Python with the wheels, and with no program on the path.
func (f folder) installed(python string, wheels ...string) []string {
	f.Helper()
	venv := f.TempDir()
	f.run(python, "-m", "venv", venv)
	f.run(append([]string{"env", "PATH=", venv + "/bin/python", "-m", "pip", "install", "--quiet", "--no-index"}, wheels...)...)
	return []string{"env", "PATH=", venv + "/bin/python", "-I", "-c"}
}

func (f folder) wheel(flags ...string) string {
	f.Helper()
	stdout, _ := f.exits(0, append([]string{opgen, "wheel"}, flags...)...)
	return filepath.Join(f.dir, strings.TrimSpace(stdout))
}

const twoWheels = `
import importlib.metadata, lib, other
x = lib.tensor([1.0, 2.0])
print(lib.scale(other.scale(x)).tolist(), other.from_dlpack(x).tolist(), lib.answer())
for lose in other.scale, other.from_dlpack:
    try:
        lose(x.requires_grad_())
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        print("refused:", error)
print(other.scale(x.detach()).tolist(), importlib.metadata.metadata("other-ops").json)
`

func TestShippingWheels(t *testing.T) {
	for _, version := range []string{"3.11", "3.13"} {
		t.Run(version, func(t *testing.T) {
			python := pythonWith(t, "cp"+strings.ReplaceAll(version, ".", ""))
			f, other := newLibrary(t), newFolder(t)
			other.run(opgen, "init", "--name", "other")
			other.write("README.md", "# Größe\n")
			other.write("pyproject.toml", "[tool.ruff]\nline-length = 9\n[project]\nname = 'Other.Ops'\nversion = '1.2rc1'\nreadme = 'README.md'\n"+
				"authors = [{name = 'Ops'}]\noptional-dependencies = {test = ['pytest; os_name == \"posix\"']}\n")
			wheels := []string{f.wheel("--python", python), other.wheel("--python", python)}
			for _, wheel := range wheels {
				tag := regexp.MustCompile(`-(manylinux_\w+)\.whl$`).FindStringSubmatch(wheel)[1]
				f.expect(strings.Join(strings.Fields(f.run("auditwheel", "show", wheel)), " "), `consistent with the following platform tag: "`+tag+`"`)
			}
			f.expect(wheels[1], "other_ops-1.2rc1-cp"+strings.ReplaceAll(version, ".", ""))

			output := f.run(append(f.installed(python, wheels...), twoWheels)...)
			f.expect(output, "[4.0, 8.0] [1.0, 2.0] 41", "[2.0, 4.0]", "Größe", `(os_name == "posix") and extra == "test"`)
			if len(regexp.MustCompile(`refused:.*grad`).FindAllString(output, -1)) != 2 {
				t.Errorf("a gradient would be lost:\n%s", output)
			}
		})
	}
}

func TestShippingWheelsOfCustomOps(t *testing.T) {
	for framework, requirement := range map[string]string{"torch": "torch>=", "paddle": "paddlepaddle==", "mindspore": "mindspore=="} {
		t.Run(framework, func(t *testing.T) {
			f, python := copyOf(t, "../examples/llm"), pythonWith(t, framework)
			wheel := f.wheel("--framework", framework, "--python", python)
			tag := regexp.MustCompile(`-py3-none-(\w+)\.whl$`).FindStringSubmatch(wheel)[1]
			f.expect(f.run("auditwheel", "show", wheel), `"`+tag+`"`)
			f.run(python, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--target", "build", wheel)
			f.expect(f.read("build/llm_ops-0.0.0.dist-info/METADATA"), "Requires-Dist: "+requirement)
			f.check(os.RemoveAll(os.Getenv("OPGEN_CACHE") + "/frameworks"))
			f.run("env", "PATH=", "HOST="+framework, python, "-m", "pytest", "-q", "tests/test_ops.py", "-k", "in_place or errors")
		})
	}
}

func TestShippingTheToolFromGit(t *testing.T) {
	needTools(t)
	const module = "github.com/goopgen/go-opgen"
	origin, f := newFolder(t), newFolder(t)
	origin.run("sh", "-c", `cd "$0" && git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C "$1"`, checkout, origin.dir)
	origin.run("git", "init", "--quiet")
	origin.commit()
	f.write("gitconfig", "[url \"file://"+origin.dir+"\"]\n\tinsteadOf = https://"+module+"\n")
	t.Setenv("GIT_CONFIG_GLOBAL", f.dir+"/gitconfig")
	t.Setenv("GOPRIVATE", module)
	// A cache of its own keeps this copy from the machine's, which serves it the other modules.
	t.Setenv("GOPROXY", "file://"+strings.TrimSpace(f.run("go", "env", "GOMODCACHE"))+"/cache/download,"+strings.TrimSpace(f.run("go", "env", "GOPROXY")))
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")

	f.run("go", "mod", "init", "example.com/user")
	f.run("go", "get", "-tool", module+"/cmd/opgen@"+strings.TrimSpace(origin.run("git", "rev-parse", "HEAD")))
	f.run("go", "tool", "opgen", "init", "--name", "lib")
	f.expect(f.run("go", "tool", "opgen", "test"), "ok    scale")
	f.run("go", "tool", "opgen", "build", "--python", "python")
	f.expect(f.run("python", "-c", "import lib; print(lib.scale(lib.tensor(2.0)).item())"), "4.0")
	if strings.Contains(f.read("go.mod"), "replace") {
		t.Error(f.read("go.mod"))
	}
}
