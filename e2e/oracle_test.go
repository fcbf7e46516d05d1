//go:build slow

package e2e

import (
	"os"
	"testing"
)

// mindsporePython returns an interpreter that has mindspore and pytest.
func mindsporePython(t *testing.T) string {
	t.Helper()
	python := os.Getenv("MINDSPORE_PYTHON")
	if python == "" {
		skipOrFail(t, "MINDSPORE_PYTHON is not set; use make test-slow")
	}
	return python
}

func TestCorpusAgainstMindSpore(t *testing.T) {
	shared, python := sharedDir(t), mindsporePython(t)
	f := newFolder(t)
	f.run(opgen, "init", "--name", "ms_ops")
	f.run("rm", "scale.go", "scale_test.go")
	f.write("opgen.yaml", "name: ms_ops\nspecs: "+shared+"/corpus/mindspore\n")
	f.run(opgen, "build", "--python", python, "--dest", "build")

	f.check(os.CopyFS(f.in("oracle").dir, os.DirFS("testdata/oracle")))
	report, _ := f.exits(0, python, "-m", "pytest", "-q", "--disable-warnings", "oracle")
	t.Log(report)
}
