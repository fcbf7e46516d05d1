package project_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/golden"
	"github.com/goopgen/go-opgen/project"
)

// TestCases runs each folder of testdata. It expects diagnostics.txt, or the files in want.
func TestCases(t *testing.T) {
	configs, _ := filepath.Glob("../testdata/*/" + project.ConfigName)
	if len(configs) == 0 {
		t.Fatal("no cases found")
	}
	for _, config := range configs {
		t.Run(filepath.Base(filepath.Dir(config)), func(t *testing.T) {
			t.Chdir(filepath.Dir(config))
			files, err := project.Generate(project.ConfigName)
			if err != nil {
				golden.Text(t, "diagnostics.txt", err.Error()+"\n")
				return
			}
			golden.Text(t, "diagnostics.txt", "")
			files.Files = slices.DeleteFunc(files.Files, isCopied)
			golden.Files(t, "want", files)
		})
	}
}

// isCopied picks the runtime's own sources, which are the same in every case.
func isCopied(file emit.File) bool {
	name := filepath.Base(file.Path)
	return strings.HasPrefix(file.Path, "cpp/opgen/") || name == "devices.py" || strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "_ops") && name != "__init__.py" && name != "_methods.py"
}

func generate(t *testing.T, specs map[string]string) (emit.Output, error) {
	t.Helper()
	dir := t.TempDir()
	specs[project.ConfigName] = "name: lib\nspecs: .\n"
	for name, text := range specs {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return project.Generate(filepath.Join(dir, project.ConfigName))
}

const (
	first = `first:
  doc: |
    Café.
    Two lines.
  args:
    a:
      dtype: tensor
      type_cast: int, float
    b:
      dtype: tensor
  args_signature:
    dtype_group: (a, b)
  returns:
    out:
      dtype: tensor
`
	second = "second:\n  args: {}\n  returns: {}\n"
)

func TestOutputDependsOnlyOnWhatSpecsSay(t *testing.T) {
	want, err := generate(t, map[string]string{"ops.yaml": first + second})
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + second)
	lists := strings.NewReplacer("int, float", "[int, float]", "(a, b)", "[[a, b]]")
	for name, specs := range map[string]map[string]string{
		"another folder":  {"ops.yaml": first + second},
		"another order":   {"ops.yaml": second + first},
		"nested files":    {"z/deep/er.yml": first, "a é.yaml": second, ".hidden/x.yaml": "]", "notes.txt": "]"},
		"two documents":   {"ops.yaml": "---\n" + first + "---\n" + second + "---\n"},
		"CRLF":            {"ops.yaml": strings.ReplaceAll(first+second, "\n", "\r\n")},
		"byte-order mark": {"ops.yaml": "\ufeff" + first + second},
		"UTF-16":          {"ops.yaml": utf16},
		"lists":           {"ops.yaml": lists.Replace(first) + second},
		"merge key":       {"ops.yaml": first + ".base: &base {args: {x: {dtype: int}}, returns: {}}\nsecond: {<<: *base, args: {}}\n"},
	} {
		got, err := generate(t, specs)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		previous, name := "*a"+string(rune('0'+i)), "a"+string(rune('1'+i))
		bomb += name + ": &" + name + " [" + strings.Repeat(previous+", ", 8) + "]\n"
	}
	withDefault := func(text string) string {
		return "op: {args: {x: {dtype: any, default: \"" + text + "\"}}, returns: {}}"
	}
	paddleOp := func(args string) string { return "- {op: op, output: Tensor, args: \"(" + args + ")\"}" }
	for spec, want := range map[string]string{
		bomb: "nests or repeats too much",
		"op: " + strings.Repeat("[", 100) + strings.Repeat("]", 100): "nests or repeats too much",
		withDefault(strings.Repeat("(", 5000)):                       "nested deeper than the limit",
		withDefault(strings.Repeat("1+", 5000) + "1"):                "nested deeper than the limit",
		paddleOp("int n = " + strings.Repeat("(", 5000)):             "nests deeper than the limit",
		paddleOp("int n = " + strings.Repeat("1+", 5000) + "1"):      "nests deeper than the limit",
		paddleOp(strings.Repeat("int n, ", 5000)):                    "longer than the limit",
		strings.Repeat("#", 16<<20+1):                                "larger than the limit",
		"# only a comment\n":                                         "define no op",
	} {
		if _, err := generate(t, map[string]string{"ops.yaml": spec}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %.200v, want %q", spec, err, want)
		}
	}
}
