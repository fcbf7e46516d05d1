package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestGettingStartedAsWritten(t *testing.T) {
	needTools(t)
	page, err := os.ReadFile("../docs/getting-started.md")
	f := newFolder(t)
	f.check(err)
	// One script has all the page's steps, so that cd lasts. Only the first runs in the checkout.
	script := "export GOBIN=$PWD/bin; export PATH=$GOBIN:$PATH; unset PYTHONPATH\n"
	for i, step := range regexp.MustCompile("(?s)(?:`([^`]+)`:\n\n```(?:yaml|cpp|python)|```sh)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		switch file, text := step[1], step[2]; {
		case i == 0:
			script += "(cd \"$0\"\n" + text + ")\n"
		case file != "":
			script += "cat > " + file + " <<'END'\n" + text + "END\n"
		default:
			script += text
		}
	}
	f.expect(f.run("sh", "-ec", script, checkout), "ok    dot: 200 cases on cpu; gradients", "[50.0, 250.0]\n[[20.0, 40.0], [60.0, 80.0]]", "my_ops-0.1.0-cp3")
	f = f.in("my_ops")
	f.run("go", "tool", "opgen", "generate", "--check")
	_, stderr := f.exits(1, opgen, "init")
	f.expect(stderr, "init overwrites nothing")
}

const answerKernel = `#include "../include/answer #1.h"
#include "lib/ops/a.h"
#include "opgen/kernel.h"

static std::int64_t Answer(opgen::Cpu&) { return kAnswer; }

OPGEN_UNTYPED_KERNEL(lib::Answer, opgen::Cpu, Answer);
`

const answerTest = "package lib\n\nimport \"testing\"\n\nfunc TestAnswer(t *testing.T) { t.Log(Answer(t.Context())) }\n"

// newLibrary starts a module with a kernel in C++, in an internal package.
func newLibrary(t *testing.T) folder {
	t.Helper()
	needTools(t)
	f := newFolder(t)
	f.run("go", "mod", "init", "example.com/user")
	f.run(opgen, "init", "internal/lib")
	f = f.in("internal/lib")
	f.write("opgen.yaml", "name: lib\nspecs: specs\nkernels: kernels\n")
	f.write("specs/answer.yaml", "answer: {args: {}, returns: {n: {dtype: int}}}\n"+spec("relu"))
	f.write("include/answer #1.h", "constexpr int kAnswer = 41;\n")
	f.write("kernels/answer.cc", answerKernel)
	return f
}

func TestAnEditToAHeaderReachesGoAndPython(t *testing.T) {
	f := newLibrary(t)
	f.write("answer_test.go", answerTest)
	f.write("python/lib/extra.py", "from . import answer\n")
	for _, answer := range []string{"41", "42"} {
		f.write("include/answer #1.h", "constexpr int kAnswer = "+answer+";\n")
		f.run("go", "generate")
		f.expect(f.run("go", "test", "-v", "."), answer+" <nil>")
		f.run("go", "tool", "opgen", "build", "--python", "python")
		f.expect(f.run("python", "-c", "import lib.extra; print(lib.extra.answer())"), answer)
	}
}

func TestAddingAnOpRebuildsOneShard(t *testing.T) {
	f := newLibrary(t)
	f.run(opgen, "generate")
	f.write("specs/more.yaml", spec("round"))
	log := f.run(opgen, "generate", "-v")
	if compiled := listed("compiled", log); len(compiled) != 1 || !strings.HasSuffix(compiled[0], "ops/r.cc") {
		t.Errorf("compiled %v", compiled)
	}
	others := slices.DeleteFunc(listed("wrote", log), regexp.MustCompile(`manifest|__init__|op_index\.h|(ops|functions)/r\.`).MatchString)
	if len(others) != 2 {
		t.Errorf("wrote %v, want one shard of Go and one of Python", others)
	}
}

func TestWrongKernelsDoNotCompile(t *testing.T) {
	f := newLibrary(t)
	f.write("specs/narrow.yaml", "ascend_only: {args: {}, returns: {n: {dtype: int}}, dispatch: {CPU: None}}\n")
	f.run(opgen, "generate")
	f.write("wrong.go", "package lib\n\nvar _ = ReluKernel(func() {})\n")
	_, stderr := f.exits(1, "go", "build")
	f.expect(stderr, "cannot convert")

	for _, c := range [][3]string{
		{"opgen::Cpu&)", "opgen::Cpu&, int)", "the kernel's signature is not the op's"},
		{"std::int64_t", "double", "the kernel's signature is not the op's"},
		{"lib::Answer", "lib::Anwser", "Anwser"},
		{"lib::Answer", "lib::AscendOnly", "rules out this device"},
	} {
		f.write("kernels/answer.cc", strings.Replace(answerKernel, c[0], c[1], 1))
		_, stderr := f.exits(1, opgen, "generate")
		f.expect(stderr, c[2])
	}
	if objects := f.run("find", ".", "-name", "*.syso"); objects != "" {
		t.Errorf("a stale object was left: %s", objects)
	}
}

func TestKernelsFromAnotherSpecAreRefused(t *testing.T) {
	f := newLibrary(t)
	f.write("answer_test.go", answerTest)
	f.run(opgen, "generate")
	object := strings.TrimSpace(f.run("find", ".", "-name", "*.syso"))
	old := f.read(object)
	f.write("specs/answer.yaml", "answer: {args: {}, returns: {n: {dtype: float}}}\n")
	f.exits(1, opgen, "generate")
	f.write(object, old) // as after a git pull
	f.expect(f.run("go", "test", "-v", "."), "compiled from another spec: run go generate")
}

func TestKernelsThatTheLinkerMergesAreRefused(t *testing.T) {
	f := newLibrary(t)
	f.write("specs/more.yaml", "another: {args: {}, returns: {n: {dtype: int}}}\n")
	f.write("answer_test.go", answerTest)
	first := strings.Replace(answerKernel, "static", "inline", 1)
	f.write("kernels/answer.cc", first)
	f.write("kernels/copy.cc", strings.NewReplacer("lib::Answer", "lib::Another", "return kAnswer", "return 0").Replace(first))
	f.run(opgen, "generate")
	f.expect(f.run("go", "test", "-v", "."), "put each in namespace { }")
}
