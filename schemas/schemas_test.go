package schemas_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/goopgen/go-opgen/internal/filetree"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/paddle"
	"github.com/goopgen/go-opgen/schemas"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(name string) map[string]any {
	return must(jsonschema.UnmarshalJSON(bytes.NewReader(must(schemas.Files.ReadFile(name + ".json"))))).(map[string]any)
}

// keySets returns the keys of each mapping that a schema describes.
func keySets(node any, sets map[string]bool) {
	switch node := node.(type) {
	case map[string]any:
		if properties, ok := node["properties"].(map[string]any); ok {
			sets[strings.Join(slices.Sorted(maps.Keys(properties)), " ")] = true
		}
		keySets(slices.Collect(maps.Values(node)), sets)
	case []any:
		for _, item := range node {
			keySets(item, sets)
		}
	}
}

// readerKeySets returns those of each call of yamlfile.Node.Fields in a package.
func readerKeySets(dir string) map[string]bool {
	sets := map[string]bool{}
	for _, path := range must(filepath.Glob(dir + "/*.go")) {
		if filepath.Base(path) == "parsed.go" { // no one edits what Paddle's parse step writes
			continue
		}
		for node := range ast.Preorder(must(parser.ParseFile(token.NewFileSet(), path, nil, 0))) {
			if call, ok := node.(*ast.CallExpr); ok {
				if selector, ok := call.Fun.(*ast.SelectorExpr); ok && selector.Sel.Name == "Fields" && types.ExprString(selector.X) != "strings" {
					sets[strings.Join(slices.Sorted(slices.Values(keysIn(call.Args))), " ")] = true
				}
			}
		}
	}
	return sets
}

func keysIn(args []ast.Expr) (keys []string) {
	for _, arg := range args {
		for node := range ast.Preorder(arg) {
			if literal, ok := node.(*ast.BasicLit); ok {
				keys = append(keys, must(strconv.Unquote(literal.Value)))
			} else if name, ok := node.(*ast.Ident); ok && name.Name == "Actions" {
				keys = append(keys, paddle.Actions...)
			}
		}
	}
	return keys
}

func TestSchemasHaveTheKeysOfTheReaders(t *testing.T) {
	for name, dir := range map[string]string{"spec": "../opgen/mindspore", "paddle": "../opgen/paddle", "config": "../project"} {
		described := map[string]bool{}
		keySets(read(name), described)
		if got, want := slices.Sorted(maps.Keys(described)), slices.Sorted(maps.Keys(readerKeySets(dir))); !slices.Equal(got, want) {
			t.Errorf("%s.json has\n%s\nbut the reader has\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func TestSchemaHasTheTypesOfTheModel(t *testing.T) {
	want := map[string][]any{"type": {"type"}}
	for _, each := range opgen.Types() {
		want["type"] = append(want["type"], each.String())
	}
	for _, element := range opgen.Elements {
		want["element"] = append(want["element"], string(element))
	}
	for name, values := range want {
		got := read("spec")["definitions"].(map[string]any)[name].(map[string]any)["enum"].([]any)
		if len(got) != len(values) || slices.ContainsFunc(values, func(v any) bool { return !slices.Contains(got, v) }) {
			t.Errorf("%s: got %v, want %v", name, got, values)
		}
	}
}

var compiled = func() map[string]*jsonschema.Schema {
	all := map[string]*jsonschema.Schema{}
	for _, name := range []string{"spec", "paddle", "config"} {
		compiler := jsonschema.NewCompiler()
		must(0, compiler.AddResource(name, read(name)))
		all[name] = compiler.MustCompile(name)
	}
	return all
}()

// validate picks the schema as the generator picks the dialect.
func validate(name string, text []byte) (err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); err == nil; {
		var node yaml.Node
		if err = decoder.Decode(&node); err != nil {
			break
		}
		document, schema := plain(node.Content[0]), "spec"
		if _, isList := document.([]any); isList {
			schema = "paddle"
		} else if name == "opgen.yaml" {
			schema = "config"
		}
		err = compiled[schema].Validate(document)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// plain lets a key repeat, as the readers do.
func plain(node *yaml.Node) (value any) {
	switch node.Kind {
	case yaml.AliasNode:
		return plain(node.Alias)
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, plain(item))
		}
		return items
	case yaml.MappingNode:
		entries := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Tag == "!!merge" {
				maps.Copy(entries, plain(pair[1]).(map[string]any))
			} else {
				entries[pair[0].Value] = plain(pair[1])
			}
		}
		return entries
	}
	if must(0, node.Decode(&value)); node.Tag == "!!float" {
		return json.Number("0.5") // JSON has no infinity
	}
	return value
}

// refused returns the names of the files that are not valid.
func refused(t *testing.T, dirs ...string) (names []string) {
	t.Helper()
	for _, path := range must(filetree.Find(func(name string) bool { return filepath.Ext(name) == ".yaml" }, dirs...)) {
		if err := validate(filepath.Base(path), must(os.ReadFile(path))); err != nil {
			t.Logf("%s: %.500v", path, err)
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func TestOurOwnFilesAreValid(t *testing.T) {
	if names := refused(t, "../examples", "../e2e/fixture", "../e2e/testdata/conformance", "../opgen/paddle/vartypes.yaml"); names != nil {
		t.Error(names)
	}
}

func TestTheCorporaAreValid(t *testing.T) {
	corpus := filepath.Join(cmp.Or(os.Getenv("OPGEN_SHARED"), "../../shared"), "corpus")
	if _, err := os.Stat(corpus); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("the corpus is absent: %v", err)
	}
	// The first spells a type in the wrong case, of which the generator warns too. It does not read the second.
	if names := refused(t, corpus); !slices.Equal(names, []string{"rotated_iou_op.yaml", "onednn_ops_extra.yaml"}) {
		t.Error(names)
	}
}

func TestSlipsAreInvalid(t *testing.T) {
	for text, name := range map[string]string{
		"f: {args: {x: {dtype: tensr}}, returns: {}}":           "",
		"f: {args: {x: {dtype: int, initial: 1}}, returns: {}}": "",
		"f: {args: {}}": "",
		"[{op: f, args: (), output: Tensor, kernal: {}}]": "",
		"{name: a, specs: b, shards: 0}":                  "opgen.yaml",
	} {
		if validate(name, []byte(text)) == nil {
			t.Errorf("%s is valid", text)
		}
	}
}
