//go:build slow

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

func sharedDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs(cmp.Or(os.Getenv("OPGEN_SHARED"), "../../shared"))
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, "corpus/mindspore"))
	}
	if err != nil {
		skipOrFail(t, "the MindSpore corpus is absent: %v", err)
	}
	return dir
}

// checkGenerated runs each language's own checks on a library that has been built.
func checkGenerated(f folder, library string) {
	f.run("go", "vet", "./...")
	if unformatted := f.run("gofmt", "-l", "."); unformatted != "" {
		f.Errorf("gofmt would change %s", unformatted)
	}
	f.run("c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-Icpp",
		"-include", library+"/op_index.h", "-include", library+"/functions.h", "-xc++", os.DevNull)
	f.run("ruff", "check", "--isolated", "python")
	f.run("mypy", "--strict", "python/"+library)
}

func TestCorpusOfMindSpore(t *testing.T) {
	shared := sharedDir(t)
	needTools(t)
	f := newFolder(t)
	corpus := shared + "/corpus/mindspore"
	compare := func(expected string, producer ...string) string {
		facts, _ := f.exits(0, producer...)
		f.write("facts.json", facts)
		return f.run("python", shared+"/tools/compare-facts", shared+"/expected/mindspore/"+expected, "facts.json")
	}
	f.expect(compare("ops.json.gz", opgen, "ir", "--spec", corpus), "1017 of 1017")

	f.run(opgen, "init", "--name", "ms_ops")
	f.run("rm", "scale.go", "scale_test.go", "specs/scale.yaml")
	f.check(os.CopyFS(f.dir, os.DirFS("testdata/corpus")))
	f.write("opgen.yaml", "name: ms_ops\nspecs: ["+corpus+", specs]\nkernels: kernels\ncxxflags: -Wall -Wextra -Werror\n")
	t.Setenv("CORPUS_FACTS", shared+"/expected/mindspore/ops.json.gz")
	f.run("python", "every_op/tables.py")
	f.run("python", "every_op/aclnn.py")
	f.run(opgen, "build", "--python", "python")

	checkGenerated(f, "ms_ops")
	f.expect(compare("python.json.gz", "python", shared+"/tools/python-surface", "ms_ops"), "999 of 999")
	f.expect(f.run("pytest", "-q", "test_real_ops.py"), " passed")
	callEveryOp(t, f.dir)

	standIns := buildStandIns(t)
	f.run("c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "recorders/operators.cc",
		"-L"+standIns+"/lib", "-lacl_rt", "-o", "recorders/op_api/lib/libcust_opapi.so")
	f.expect(f.run("env", "LD_LIBRARY_PATH="+standIns+"/lib", "ASCEND_CUSTOM_OPP_PATH="+f.dir+"/recorders",
		"pytest", "-q", "every_op/test_aclnn.py"), "176 passed")
}
