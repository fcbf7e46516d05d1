package e2e

import (
	"regexp"
	"testing"
)

const faultyKernels = `#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "lib/ops/c.h"
#include "lib/ops/h.h"
#include "lib/ops/r.h"
#include "opgen/kernel.h"

namespace {
using opgen::Cpu, opgen::MutableTensor, opgen::Tensor;
template <class T>
void OffByOne(Cpu&, Tensor x, MutableTensor out) { std::copy_n(x.data<T>(), x.size() + (x.size() > 2), out.data<T>()); }
void Crash(Cpu&, Tensor, MutableTensor) { std::raise(SIGSEGV); }
void Hang(Cpu&, Tensor, MutableTensor) { std::this_thread::sleep_for(std::chrono::hours(1)); }
}

OPGEN_KERNEL(lib::Relu, Cpu, OffByOne, std::int32_t, float);
OPGEN_UNTYPED_KERNEL(lib::Crash, Cpu, Crash);
OPGEN_UNTYPED_KERNEL(lib::Hang, Cpu, Hang);
`

func TestTheTestCommand(t *testing.T) {
	f := newLibrary(t)
	f.write("specs/more.yaml", spec("crash", "hang", "unwritten"))
	f.write("kernels/faulty.cc", faultyKernels)
	stdout, stderr := f.exits(1, "go", "tool", "opgen", "test", "--timeout", "3s")
	f.expect(stdout+stderr, "ok    answer", "FAIL  crash [runs]: it ends the process", "FAIL  hang [runs]: it has not returned after 3s",
		"FAIL  relu [overrun]: it writes past the end of out\n      x = float32 (3,)", "ok    scale", "skip  unwritten", "3 of 5 ops failed")

	repeat := regexp.MustCompile(`repeat: (.* relu .*)`).FindStringSubmatch(stdout)[1]
	again, _ := f.exits(1, "sh", "-c", repeat)
	f.expect(stdout, again)
	_, stderr = f.exits(1, opgen, "test", "unwritten")
	f.expect(stderr, "no op was tested")

	f.write("right.py", "def scale(x, factor):\n    return x * factor\n")
	f.expect(f.run(opgen, "test", "scale", "--reference", "right.py"), "; reference")
	f.write("wrong.py", "def scale(x, factor):\n    return x * 2\n")
	stdout, _ = f.exits(1, opgen, "test", "scale", "--reference", "wrong.py")
	f.expect(stdout, "FAIL  scale [reference]", "repeat: "+opgen+" test --reference=wrong.py scale --case")
}

func TestReferenceDocs(t *testing.T) {
	f := newLibrary(t)
	f.write("specs/more.yaml", "twice: {doc: 'a | <b> *c*', args: {x: {dtype: tensor}}, returns: {y: {dtype: tensor}}, grad: {x: scale(dout)}}\n")
	f.run(opgen, "scaffold", "twice", "--lang", "go", "--device", "gpu")
	f.run(opgen, "docs")
	f.expect(f.read("docs/reference/README.md"), "(ops/answer.md) | all | – | – |", "(ops/scale.md) | float32, float64 | – | – |",
		`(ops/twice.md) | – | float32, float64 ∇ | – | a \| \<b\> \*c\* |`)
	f.expect(f.read("docs/reference/ops/scale.md"), "def scale(x: TensorLike, factor: float = 2.0) -> Tensor",
		"func Scale(ctx context.Context, x *rt.Tensor, options ...ScaleOptions)", "opgen::Tensor Scale(")

	f.run(opgen, "docs", "--specs-only", "--exclude", "answer")
	if f.expect(f.read("docs/reference/README.md"), "allowed ∇"); f.has("docs/reference/ops/answer.md") {
		t.Error("the page of an op that is gone was left")
	}
	f.exits(1, opgen, "docs", "--specs-only", "--dest", ".")
}

func TestACustomTarget(t *testing.T) {
	needTools(t)
	f := newFolder(t)
	f.run("go", "-C", checkout+"/examples/nn", "run", "./cmd/pyfakes", f.dir)
	_, stderr := f.exits(1, "python", "-c", "import fake_nn_ops; fake_nn_ops.matmul(a=1, b=2)")
	f.expect(stderr, "AssertionError: matmul was called")
}
