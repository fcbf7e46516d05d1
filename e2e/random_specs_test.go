//go:build slow

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

var awkwardWords = strings.Fields(`class def lambda None True self async match type int float bool str tuple list len print range
	func go chan map select package import var const string error nil any new make append init main ctx err rt call options results o c k g
	template typename namespace operator union struct auto delete this std opgen errno NULL EOF assert stdin linux unix I T on name Device Kernel
	out dout grad x Tensor Op REQUIRED tensor Primitive Library C Options shape formula math context _ _x x_ x__y X9 kernel_options`)

var awkwardTexts = []string{
	`"`, `'`, `"""`, `'''`, `\`, `\n`, "`", "*/", "/*", "//", "#", "??/", "%d", "{}", "$x", "<b>", "|", " ", "\t", "\n", "\n\n", "\r", "\x00", "\x1b",
	"é", "漢", "😀", "\u202e", "\u2028", "\ufeff", "//go:build x", "#include <x>", "# type: ignore", "Deprecated:", "a", "b c",
}

// A specMaker makes valid specs whose names and text each language has some use for. It writes JSON, which is also YAML.
type specMaker struct{ *rand.Rand }

func oneOf[T any](m specMaker, among ...T) T { return among[m.IntN(len(among))] }

// names differ in more than case and underscores, or they could be spelled alike.
func (m specMaker) names(count int) (names []string) {
	seen := map[string]bool{"": true}
	for len(names) < count {
		name := oneOf(m, awkwardWords...)
		if key := strings.ToLower(strings.ReplaceAll(name, "_", "")); !seen[key] {
			seen[key], names = true, append(names, name)
		}
	}
	return names
}

func (m specMaker) text() string {
	text := "<"
	for range m.IntN(6) {
		text += oneOf(m, awkwardTexts...)
	}
	return text + oneOf(m, ">", `\`, `"`, "??/")
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always has an encoding
	return strings.ReplaceAll(string(encoded), "\ufeff", `\ufeff`)
}

type madeOp struct {
	Name, Doc string
	Strings   map[int]string // the defaults, by arg
}

func (m specMaker) op(name string) (spec string, made madeOp) {
	made = madeOp{name, m.text(), map[int]string{}}
	names := m.names(2 + m.IntN(7))
	args, results := []string{quoted(names[0]) + ": {dtype: tensor, doc: " + quoted(m.text()) + "}"}, []string(nil)
	for _, name := range names[2:] {
		fields := oneOf(m, "dtype: tensor", "dtype: tensor, default: None", `dtype: "tuple[tensor]"`, "dtype: int, default: -9223372036854775808",
			"dtype: float, default: -inf, prim_init: true", `dtype: "list[int]", default: "[1, 2]"`, "dtype: number", "dtype: TypeId, default: bool",
			"dtype: any", "dtype: bool, default: None", "dtype: str, values: ["+quoted("a "+m.text())+", 'class', 'None']", "", "")
		if fields == "" {
			made.Strings[len(args)] = m.text()
			fields = "dtype: str, default: " + quoted(strconv.QuoteToASCII(made.Strings[len(args)]))
		}
		args = append(args, quoted(name)+": {"+fields+"}")
	}
	for _, name := range names[1 : 1+m.IntN(2)] {
		results = append(results, quoted(name)+": {"+oneOf(m, "dtype: tensor", `dtype: "tuple[str]"`, "dtype: tensor, inplace: "+quoted(names[0]),
			"dtype: tensor, shape: "+quoted(names[0]))+", doc: "+quoted(m.text())+"}")
	}
	return fmt.Sprintf("%s: {doc: %s, args: {%s}, returns: {%s}}\n", quoted(name), quoted(made.Doc), strings.Join(args, ", "), strings.Join(results, ", ")), made
}

// OPGEN_SEED picks other specs.
func TestRandomSpecs(t *testing.T) {
	needTools(t)
	first, err := strconv.ParseUint(cmp.Or(os.Getenv("OPGEN_SEED"), "0"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	for seed := first; seed < first+3; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m, f := specMaker{rand.New(rand.NewPCG(seed, 0))}, newFolder(t)
			f.run(opgen, "init", "--name", "lib")
			f.run("rm", "scale.go", "scale_test.go")
			f.check(os.CopyFS(f.dir, os.DirFS("testdata/random")))
			var specs string
			var ops []madeOp
			for _, name := range m.names(60) {
				spec, made := m.op(name)
				specs, ops = specs+spec, append(ops, made)
			}
			expected, err := json.Marshal(ops)
			f.check(err)
			f.write("specs/scale.yaml", specs)
			f.write("expected.json", string(expected))

			f.run(opgen, "build", "--python", "python")
			checkGenerated(f, "lib")
			f.run("go", "test", ".")
			f.run("python", "texts.py")
			f.run(opgen, "docs", "--specs-only")
		})
	}
}
