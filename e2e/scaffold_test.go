package e2e

import (
	"os"
	"strings"
	"testing"
)

// awkwardOps are in both dialects.
const awkwardOps = `
every_type_test:
  doc: "Ends a comment: */ \\"
  elements: [bool, uint8, int64, float16, bfloat16, float32, complex64]
  args:
    T: {dtype: tensor}
    class: {dtype: "tuple[tensor]", default: None}
    mode: {dtype: str, values: [a, b]}
    kernel: {dtype: number}
    type: {dtype: TypeId, default: None}
  returns: {out: {dtype: tensor, shape: T}, n: {dtype: int}}
_in_place: {args: {x: {dtype: tensor}}, returns: {out: {dtype: tensor, inplace: x}}, function: {disable: true}, class: {name: InPlace}}
a_view: {view: true, args: {x: {dtype: tensor}}, returns: {out: {dtype: "tuple[tensor]"}}}
no_tensor: {args: {}, returns: {}}
---
- op: paddled
  args: (Tensor x, IntArray axes = {}, Scalar by = 1.0f)
  output: Tensor(out)
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: paddled}
`

var awkwardNames = []string{"every_type_test", "_in_place", "a_view", "no_tensor", "paddled"}

func awkwardLibrary(t *testing.T) folder {
	t.Helper()
	needTools(t)
	f := newFolder(t)
	f.run(opgen, "init", "--name", "lib")
	f.check(os.Mkdir(f.dir+"/kernels", 0o777))
	f.write("opgen.yaml", "name: lib\nspecs: specs\nkernels: kernels\ncxxflags: -Wall -Wextra -Werror\n")
	f.write("specs/awkward.yaml", awkwardOps)
	return f
}

func TestSkeletonsCompileAndAreCalled(t *testing.T) {
	for _, language := range []string{"go", "cpp", "python"} {
		t.Run(language, func(t *testing.T) {
			f := awkwardLibrary(t)
			for _, op := range awkwardNames {
				f.run(opgen, "scaffold", op, "--lang", language)
			}
			f.run(opgen, "scaffold", "scale", "--lang", language, "--device", "ascend")
			if stdout, _ := f.exits(1, opgen, "test"); strings.Count(stdout, "this kernel is not written yet\n") != len(awkwardNames) {
				t.Error(stdout)
			}
			if language == "python" {
				f.run("mypy", "--strict", "python/lib")
			}
			_, stderr := f.exits(1, opgen, "scaffold", "paddled", "--lang", language)
			f.expect(stderr, "overwrites nothing")
		})
	}
}

func TestASkeletonHasItsInferFunction(t *testing.T) {
	f := newFolder(t)
	f.run(opgen, "init", "--name", "lib")
	f.write("specs/more.yaml", "sized: {infer: true, args: {x: {dtype: tensor}}, returns: {out: {dtype: tensor}}, dispatch: {GPU: None}}\n")
	f.run(opgen, "scaffold", "sized")
	stdout, _ := f.exits(1, "env", "CGO_ENABLED=0", opgen, "test", "sized")
	f.expect(stdout, "sized_kernel.go", "not written yet")
	_, stderr := f.exits(1, opgen, "scaffold", "sized", "--device", "gpu")
	f.expect(stderr, "rules out GPU")
	_, stderr = f.exits(2, opgen, "scaffold", "size")
	f.expect(stderr, `did you mean "sized"?`)
}
