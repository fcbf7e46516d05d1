package paddletarget_test

import (
	"os"
	"testing"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/paddletarget"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/paddle"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// FuzzSet checks that any specs either get an error or can be emitted, and that their parsed form reads back.
func FuzzSet(f *testing.F) {
	read := func(name string) string {
		text, err := os.ReadFile("../../testdata/paddle/" + name + ".yaml")
		if err != nil {
			f.Fatal(err)
		}
		return string(text)
	}
	f.Add(read("yaml/ops")+read("yaml/backward"), read("yaml/op_compat"), false)
	f.Add(read("want/parsed/ops.parsed")+read("want/parsed/backward.parsed"), read("yaml/op_compat"), false)
	f.Add(read("errors/ops")+read("errors/backward"), read("errors/op_compat"), false)
	f.Add(read("yaml/sparse_ops"), "", true)

	f.Fuzz(func(t *testing.T, specs, compat string, sparse bool) {
		r := new(opgen.Report)
		parse := func(text string) []yamlfile.Node {
			documents, _ := yamlfile.Parse(&opgen.File{Text: []byte(text)}, r)
			return documents
		}
		set := paddle.Set{Ops: paddle.ReadOps(parse(specs), r), Compats: new(paddle.Compats), Sparse: sparse}
		if set.Compats.Read(parse(compat), r); r.Errors() > 0 {
			return
		}
		set.Index = paddle.Link(set.Ops, r)
		operators := set.Operators(r)
		if r.Errors() > 0 {
			return
		}
		files, err := emit.Render(append(paddletarget.Operators(operators, sparse, []string{"b"}),
			paddletarget.Parsed(set.Ops, "a"), paddletarget.Mappings(operators, sparse, "c"), paddletarget.Extras(set.Compats, "d")))
		if err != nil {
			t.Fatal(err)
		}
		if again := paddle.ReadOps(parse(string(files[0].Content)), r); r.Errors() > 0 || len(again) != len(set.Ops) {
			t.Fatalf("%d of %d ops read back:\n%v", len(again), len(set.Ops), r)
		}
	})
}
