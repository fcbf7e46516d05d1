//go:build slow

package e2e

import (
	"os"
	"testing"
)

func TestCorpusAgainstMindSpore(t *testing.T) {
	shared, python := sharedDir(t), pythonWith(t, "mindspore")
	f := newFolder(t)
	f.run(opgen, "init", "--name", "ms_ops")
	f.run("rm", "scale.go", "scale_test.go")
	f.write("opgen.yaml", "name: ms_ops\nspecs: "+shared+"/corpus/mindspore\n")
	f.run(opgen, "build", "--python", python, "--dest", "build")

	f.check(os.CopyFS(f.in("oracle").dir, os.DirFS("testdata/oracle")))
	report, _ := f.exits(0, python, "-m", "pytest", "-q", "--disable-warnings", "oracle")
	t.Log(report)
}
