package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestASelectionKeepsWhatItNeeds(t *testing.T) {
	f := newFolder(t)
	for flags, want := range map[string]string{
		"--include exp":                           "exp mul; __mul__ exp mul",
		"--include __matmul__":                    "matmul transpose; __matmul__ matmul transpose",
		"--include mul,maximum --exclude max,exp": "is_positive maximum mul sub; __mul__ __sub__ mul sub",
		"--include mul* --exclude __*":            "mul mul_; mul mul_",
		"--include maximum":                       "amax deprecated_max is_positive maximum mul reshape share_of_max sub; __mul__ __sub__ max mul reshape sub",
	} {
		stdout, _ := f.exits(0, append([]string{opgen, "ir", "--spec", checkout + "/examples/nn/specs"}, strings.Fields(flags)...)...)
		var model struct{ Ops, APIs map[string]any }
		f.check(json.Unmarshal([]byte(stdout), &model))
		if got := strings.Join(slices.Sorted(maps.Keys(model.Ops)), " ") + "; " + strings.Join(slices.Sorted(maps.Keys(model.APIs)), " "); got != want {
			t.Errorf("%s: got %s", flags, got)
		}
	}
	f.expect(f.run(opgen, "ir", "--spec", checkout+"/examples/nn/specs", "--exclude", "transpose"), "transpose is excluded, but stays, since a formula of matmul needs it")
	_, stderr := f.exits(1, opgen, "ir", "--spec", checkout+"/examples/nn/specs", "--include", "matmull")
	f.expect(stderr, `did you mean "matmul"?`)
}

func TestKernelsOfOpsThatAreLeftOutAreNotBuilt(t *testing.T) {
	f := newLibrary(t)
	f.write("opgen.yaml", f.read("opgen.yaml")+"cxxflags: -Wall -Wextra -Werror\ninclude: relu\n")
	f.write("answer_test.go", answerTest)
	f.write("python/lib/kernels/all.py", "from .. import register_kernel\nregister_kernel('relu', lambda x: x)\nregister_kernel('scale', print)\n")
	f.run(opgen, "build", "--python", "python")
	f.expect(f.run("go", "test", "-v", "-run", "Answer", "."), "answer: it is left out of this build of lib")
	f.expect(f.run("python", "-c", "import lib; print(lib.relu(lib.tensor([3])).item(), hasattr(lib, 'scale'))"), "3 False")
	if symbols := f.run("sh", "-c", "nm -C build/lib/_native*.so"); strings.Contains(symbols, "lib.scale[") || strings.Contains(symbols, "Answer(") {
		t.Error("the extension has the kernels of ops that are left out")
	}
}

func TestBundledLibrariesShareTensorsAndGradients(t *testing.T) {
	needTools(t)
	f := newFolder(t)
	f.run("go", "mod", "init", "example.com/user")
	for name, factor := range map[string]string{"first": "2.0", "second": "3.0", "third": "5.0"} {
		f.run(opgen, "init", name)
		f.write(name+"/specs/scale.yaml", strings.Replace(f.read(name+"/specs/scale.yaml"), "2.0", factor, 1)+"  grad: {x: 'scale(dout, factor)'}\n")
		apis := "clash: {op_yaml: scale_op.yaml, interface: tensor}\n"
		if name != "first" {
			apis += "later: {op_yaml: scale_op.yaml, interface: tensor}\n"
		}
		f.write(name+"/specs/apis.yaml", apis)
		f.in(name).run(opgen, "generate")
	}
	f.write("first/opgen.yaml", f.read("first/opgen.yaml")+"bundle: [example.com/user/second, example.com/user/third]\n")
	f.run(opgen, "build", "--config", "first/opgen.yaml", "--python", "python")
	f.run("go", "mod", "tidy")
	f.expect(f.run("go", "list", "-tags", "opgen_bundle", "-f", "{{.Imports}}", "./first"), "example.com/user/third")
	f.expect(f.run("python", "-c", `import third, second, first, third.testing
x = first.tensor(1.0).requires_grad_()
third.scale(second.scale(first.scale(x))).backward()
print(x.grad.item(), x.clash().item(), x.later().item(), first.Tensor is third.Tensor, third.testing.check_op("scale"))`), "30.0 2.0 3.0 True ok")
	if libraries := f.run("find", "build", "-name", "*.so"); strings.Count(libraries, "\n") != 1 {
		t.Errorf("built %s", libraries)
	}
}
