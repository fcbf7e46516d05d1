//go:build slow

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var standIns = sync.OnceValues(func() ([]byte, error) { return exec.Command("standin/build", standInDir()).CombinedOutput() })

func standInDir() string { return filepath.Join(filepath.Dir(opgen), "standin") }

func buildStandIns(t *testing.T) (dir string) {
	t.Helper()
	needTools(t)
	if output, err := standIns(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return standInDir()
}

// copyExample adds the ops of testdata/devices.
func copyExample(t *testing.T) folder {
	t.Helper()
	return copyModule(t, "../examples/nn", "testdata/devices")
}

func copyModule(t *testing.T, dirs ...string) folder {
	t.Helper()
	f := newFolder(t)
	for _, dir := range dirs {
		f.check(os.CopyFS(f.dir, os.DirFS(dir)))
	}
	f.run("go", "mod", "edit", "-replace", "github.com/goopgen/go-opgen="+checkout)
	return f
}

func TestDevicesOnStandIns(t *testing.T) {
	dir := buildStandIns(t)
	f := copyExample(t)
	t.Setenv("NVCC", dir+"/bin/nvcc")
	t.Setenv("LD_LIBRARY_PATH", dir+"/lib")
	t.Setenv("OPGEN_DEVICES", "gpu,ascend")
	f.run(opgen, "build", "--python", "python")
	t.Log(f.run("pytest", "-q", "device_tests"))
	f.run("pytest", "-q", "test_extra.py")
	if output := f.run("go", "test", "-race", "-v", "-skip", "Kernels", "."); strings.Contains(output, "SKIP") {
		t.Error(output)
	}
	for _, device := range []string{"gpu:1", "ascend"} {
		f.expect(f.run("go", "run", "./cmd/train", device), "99 0.1")
	}
	f.expect(f.run(opgen, "test", "--cases", "40", "--exclude", "with*,not_in_cann,square"), "matmul: 40 cases on cpu, gpu, ascend; gradients")
}

func TestDevicesStandInsCatchWrongCallers(t *testing.T) {
	dir := buildStandIns(t)
	const hostFault = "segmentation fault"
	for vendor, mistakes := range map[string]map[string]string{
		"cuda": {"no wait": "0\n"}, // nothing has run yet
		"ascend": {
			"executor twice": "an executor is used twice",
			"early destroy":  "destroyed before its stream has passed",
			"leak":           "is leaked",
		},
	} {
		mistakes["nothing"], mistakes["host read"], mistakes["misaligned"] = "1\n", hostFault, "is misaligned"
		mistakes["no context"], mistakes["early free"] = "no current context", "freed before its stream has passed"
		mistakes["early read"] = "used before the stream that writes it has passed"
		for mistake, want := range mistakes {
			cmd := exec.Command(dir+"/bin/wrong_callers", vendor, mistake)
			cmd.Env = append(cmd.Environ(), "LD_LIBRARY_PATH="+dir+"/lib")
			output, err := cmd.CombinedOutput()
			if got := string(output) + cmd.ProcessState.String(); !strings.Contains(got, want) || (err == nil) != strings.HasSuffix(want, "\n") {
				t.Errorf("%s, %s: got %q, want %q", vendor, mistake, got, want)
			}
		}
	}
}

func TestDevicesFromAPackWithNoGo(t *testing.T) {
	dir := buildStandIns(t)
	f := newFolder(t)
	pack, err := filepath.Abs("../bench/gpu/pack")
	f.check(err)
	f.run(pack, "python", "pack.tar.gz")
	if size := len(f.read("pack.tar.gz")); size > 60<<20 {
		t.Errorf("the pack has %d MiB", size>>20)
	}
	f.run("tar", "xf", "pack.tar.gz")
	f.run("python", "-m", "venv", "--without-pip", "bare")
	path := strings.Join([]string{f.dir + "/bare/bin", dir + "/bin", "/usr/bin", "/bin"}, ":")
	f.expect(f.run("env", "-i", "PATH="+path, "LD_LIBRARY_PATH="+dir+"/lib", "gpu-pack/run", "tests"), " passed")
}

// useRealNvcc puts it on the path.
func useRealNvcc(t *testing.T) {
	t.Helper()
	needTools(t)
	nvcc, err := exec.LookPath(os.Getenv("REAL_NVCC"))
	if err != nil {
		skipOrFail(t, "REAL_NVCC: %v; use make test-slow", err)
	}
	t.Setenv("PATH", filepath.Dir(nvcc)+":"+os.Getenv("PATH"))
	t.Setenv("NVCCFLAGS", "-arch=sm_80")
}

func TestDevicesWithTheRealNvcc(t *testing.T) {
	useRealNvcc(t)
	f := copyExample(t)
	cuda, err := filepath.Abs("../runtime/cuda")
	f.check(err)
	f.run(cuda+"/make-ptx", "builtins.ptx")
	if committed, _ := fs.ReadFile(os.DirFS(cuda), "kernels/builtins.ptx"); string(committed) != f.read("builtins.ptx") {
		t.Error("builtins.ptx is stale: run make generate")
	}

	f.run(opgen, "build", "--python", "python")
	f.expect(f.run("python", "-c", `
import nn_ops
x = nn_ops.tensor([2.0])
try:
    print((x.to("gpu") * 2).item())
except RuntimeError as error:
    assert "gpu is not available: " in str(error), error
    print((x * 2).item())`), "4.0")

	f.run(opgen, "build", "--cpp")
	f.run("c++", "-std=c++17", "-Ibuild/nn_ops-cpp/include", "program/fit.cc", "-Lbuild/nn_ops-cpp/lib", "-lnn_ops",
		"-Wl,-rpath,$ORIGIN/nn_ops-cpp/lib", "-o", "build/fit")
	f.expect(f.run("build/fit"), "first gradient")

	f.run(opgen, "init", "second")
	f.write("second/opgen.yaml", "name: second\nspecs: specs\nkernels: cuda\n")
	f.write("second/cuda/empty.cu", "__global__ void Nothing() {}\n")
	f.in("second").run(opgen, "generate")
	f.write("cmd/train/second.go", "package main\n\nimport _ \"example.com/nn/second\"\n")
	f.expect(f.run("go", "run", "./cmd/train"), "99 0.17")

	f.write("kernels/log_sum_exp.h", f.read("kernels/log_sum_exp.h")+"\n")
	if compiled := listed("compiled", f.run(opgen, "generate", "-v")); len(compiled) != 2 || !strings.HasSuffix(compiled[0], "rows.cu") {
		t.Errorf("an edit to a header compiled %q", compiled)
	}
}

func TestDevicesSkeletonsCompileWithTheRealNvcc(t *testing.T) {
	f := awkwardLibrary(t)
	useRealNvcc(t)
	for _, op := range awkwardNames {
		f.run(opgen, "scaffold", op, "--device", "gpu")
	}
	f.run(opgen, "docs")
	f.expect(f.read("docs/reference/README.md"), "(ops/paddled.md) | – | float32, float64 | – |")
}
