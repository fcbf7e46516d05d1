package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAProgramInCppBuiltWithCMake(t *testing.T) {
	needTools(t)
	if _, err := exec.LookPath("cmake"); err != nil {
		skipOrFail(t, "%v; use make test", err)
	}
	f := newFolder(t)
	example, err := filepath.Abs("../examples/nn")
	f.check(err)
	f.run(opgen, "build", "--cpp", "--config", filepath.Join(example, "opgen.yaml"), "--dest", "built")
	f.run("mv", "built", "moved")
	f.check(os.CopyFS(filepath.Join(f.dir, "program"), os.DirFS(filepath.Join(example, "program"))))
	f.run("cmake", "-S", "program", "-B", "out", "-DCMAKE_PREFIX_PATH="+filepath.Join(f.dir, "moved"))
	f.run("cmake", "--build", "out")
	f.expect(f.run("out/fit"),
		"first gradient: tensor([-2.,  8.], dtype=float64)",
		"weight: tensor([[ 2., -3.]], dtype=float64)",
		"matmul: b has shape (3, 2), but its k must be 2")
}
