package apidiff

import (
	"strings"
	"testing"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

const specs = `
pad:
  doc: Pads.
  elements: [float32, float64]
  labels: {pure: true}
  args:
    x: {dtype: tensor, shape: "[*batch, n]"}
    y: {dtype: tensor, type_cast: number}
    size: {dtype: int}
    mode: {dtype: str, values: [zero, edge], default: zero}
    fill: {dtype: float, default: 1.0, type_cast: int}
    axes: {dtype: "tuple[int]", default: None}
  args_signature: {dtype_group: "(x, y)"}
  returns:
    out: {dtype: tensor, shape: "[*batch, n + size]"}
  grad: {y: dout}
neg: {args: {input: {dtype: tensor}}, returns: {result: {dtype: tensor}}}
flip: {args: {input: {dtype: tensor}, dims: {dtype: "list[int]"}}, returns: {flipped: {dtype: tensor}}}
same: {args: {value: {dtype: tensor}}, returns: {kept: {dtype: tensor}}}
pair: {args: {}, returns: {p: {dtype: int}, q: {dtype: int}}}
---
turn:
  - {op_yaml: neg_op.yaml, interface: "function, tensor"}
  - {op_yaml: flip_op.yaml, interface: "function, tensor", varargs: dims}
`

const paddleSpecs = `
- op: clip
  args: (Tensor x, float low = 0.0f)
  output: Tensor(out)
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: clip}
`

func load(t *testing.T, text string) Version {
	t.Helper()
	var report opgen.Report
	lib := (&project.Config{Name: opgen.Ident{Name: "lib"}}).Load([]*opgen.File{{Path: "ops.yaml", Text: []byte(text)}}, &report)
	if lib == nil {
		t.Fatal(&report)
	}
	return Version{lib, "lib", "lib"}
}

func TestEachKindOfChange(t *testing.T) {
	const (
		size, y, fill = "    size: {dtype: int}\n", "    y: {dtype: tensor, type_cast: number}\n", "    fill: {dtype: float, default: 1.0, type_cast: int}\n"
		axes, doc     = "    axes: {dtype: \"tuple[int]\", default: None}\n", "doc: Pads."
		neg, flip     = "  - {op_yaml: neg_op.yaml, interface: \"function, tensor\"}\n", "  - {op_yaml: flip_op.yaml, interface: \"function, tensor\", varargs: dims}\n"
		same          = "  - {op_yaml: same_op.yaml, interface: function}\n"
	)
	for _, c := range []struct {
		old, new, says   string
		breaks, ifUndone Languages
	}{
		{"---", "abs: {args: {}, returns: {}}\n---", "added", none, all},
		{doc, "class: {name: Padding}", "its class changes from Pad to Padding", all, all},
		{doc, "class: {disable: true}", "class is now disabled", Python, none},
		{doc, "function: {name: padded}", "function changes from pad to padded", Python, Python},
		{doc, "function: {disable: true}", "function is no longer pad", Python, none},
		{doc, "dispatch: {GPU: None}", "no longer runs on GPU", all, none},
		{"[float32, float64]", "[float32]", "no longer takes float64", all, none},
		{"{pure: true}", "{}", "no longer has the label pure=true", Python, none},
		{`{dtype_group: "(x, y)"}`, "{}", "no longer promotes x with y", all, none},
		{`{dtype_group: "(x, y)"}`, `{dtype_group: "(x, y)", rw_write: x}`, "x is now written in place", all, all},
		{"same: {", "same: {view: true, ", "now a view", all, all},
		{axes, axes + "    more: {dtype: int, default: 1}\n", "arg more is added", none, all},
		{axes, axes + "    more: {dtype: int}\n", "with no default", all, all},
		{axes, "    more: {dtype: int, default: 1}\n" + axes, "added before others", Cpp | Python, all},
		{fill + axes, axes + fill, "another order", Cpp | Python, Cpp | Python},
		{y + size, size + y, "another order", all, all},
		{"{value:", "{given:", "value is renamed to given", Python, Python},
		{"fill:", "value:", "fill is renamed to value", Go | Python, Go | Python},
		{"mode:", "how:", "mode is renamed to how", all, all},
		{"dtype: float, default: 1.0, type_cast: int", "dtype: number, default: 1.0", "from float to number", compiled, all},
		{`"tuple[int]", default`, `"list[int]", default`, "from tuple[int] to list[int]", none, Python},
		{", type_cast: int", "", "fill no longer takes int", Python, none},
		{", type_cast: number", "", "y no longer takes bool, int, float", Cpp | Python, none},
		{"size: {dtype: int}", "size: {dtype: int, default: 1}", "among Go's options", Go, all},
		{"default: 1.0", "default: 2.0", "changes from 1 to 2", all, all},
		{"[zero, edge]", "[zero]", "no longer may be edge", all, none},
		{"values: [zero, edge], ", "", "no longer an enum", compiled, all},
		{"default: zero", "default: zero, prim_init: true", "__init__", Python, Python},
		{"default: None}", "default: None, arg_handler: to_pair}", "handler of arg axes is now to_pair", none, all},
		{"type_cast: number", "type_cast: number, shape: x", "shape of arg y is now x", all, none},
		{"value: {dtype: tensor}", "value: {dtype: tensor, element: int64}", "no longer holds bool", all, none},
		{"n + size", "n - size", "shape of result out changes", all, all},
		{"kept: {dtype: tensor}", "kept: {dtype: tensor, shape: value}", "kernels need another signature", none, none},
		{`size]"}`, `size]", element: int64}`, "element type of result out", all, all},
		{"p: {dtype: int}, q:", "q: {dtype: int}, p:", "results are in another order", all, all},
		{"{y: dout}", "{y: None}", "y no longer has a gradient formula", all, none},
		{"kept:", "out:", "name of a result", none, none},
		{"kept: {dtype: tensor}", "kept: {dtype: int}", "type of result kept", all, all},
		{"kept: {dtype: tensor}", "kept: {dtype: tensor}, n: {dtype: int}", "2 results, not 1", all, all},
		{"kept: {dtype: tensor}", "kept: {dtype: tensor, optional: true}", "now optional", all, Cpp},
		{"kept: {dtype: tensor}", "kept: {dtype: tensor, inplace: value}", "the arg that result kept is", all, all},
		{"kept: {dtype: tensor}", "kept: {dtype: tensor, non-differentiable: true}", "now non-differentiable", all, none},
		{"grad: {y: dout}", "non-differentiable: true", "now non-differentiable", all, none},
		{"grad: {y: dout}", "", "y no longer has a gradient formula", all, none},
		{"{y: dout}", "{y: neg(dout)}", "formula of y changes", none, none},
		{"turn:", "rotate: {alias: turn}\nturn:", "added", none, Go | Python},
		{neg + flip, flip + neg, "in another order", Go | Python, Go | Python},
		{flip, flip + same, "new overload same", none, Go | Python},
		{neg, same + neg, "may take calls from neg", Go | Python, Go | Python},
		{`"function, tensor", varargs`, "function, varargs", "method no longer has the overload flip", Go | Python, none},
		{"varargs: dims", "kwonlyargs: dims, varargs: dims", "now keyword-only", Go | Python, none},
		{", varargs: dims", "", "no longer variadic", Go | Python, none},
		{"varargs: dims", "varargs: dims, GPU: py_method, py_method: f", "run by a fallback", Go | Python, none},
		{"0.0f", "0.5f", "default of arg low", all, all},
		{"0.0f", "0.0f, bool fast = false", "arg fast is added", none, all},
	} {
		t.Run(c.says, func(t *testing.T) {
			text := specs
			if !strings.Contains(text, c.old) {
				text = paddleSpecs
			}
			before, after := load(t, text), load(t, strings.Replace(text, c.old, c.new, 1))
			breaks, table := summary(t, Compare(before, after))
			if breaks != c.breaks || !strings.Contains(table, c.says) {
				t.Errorf("got\n%s", table)
			}
			if breaks, table = summary(t, Compare(after, before)); breaks != c.ifUndone || table == "" {
				t.Errorf("undone, got\n%s", table)
			}
		})
	}
}

func summary(t *testing.T, changes Changes) (breaks Languages, table string) {
	t.Helper()
	var text strings.Builder
	if err := changes.WriteTable(&text); err != nil {
		t.Fatal(err)
	}
	for _, c := range changes {
		breaks |= c.Breaks
	}
	return breaks, text.String()
}

func TestAnotherSpellingIsNoChange(t *testing.T) {
	respelled := strings.NewReplacer("Pads.", "Pads more.", "batch", "rows", "1.0", "1e0", "(x, y)", "(y,x)", "[zero, edge]", "[edge, zero]").Replace(specs)
	if changes := Compare(load(t, specs), load(t, respelled)); changes != nil {
		t.Error(changes)
	}
}

func TestNamesOfTheLibrary(t *testing.T) {
	before := load(t, specs)
	for want, after := range map[Languages]Version{Cpp | Python: {before.Library, "other", "lib"}, Go: {before.Library, "lib", "other"}} {
		if breaks, table := summary(t, Compare(before, after)); breaks != want {
			t.Error(table)
		}
	}
}
