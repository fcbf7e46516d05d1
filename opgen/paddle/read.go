package paddle

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// entries returns the items of a file that is a list, and none if it is empty.
func entries(documents []yamlfile.Node, r *opgen.Report) (items []yamlfile.Node) {
	for _, document := range documents {
		if !document.IsList() {
			r.Errorf(document.Pos(), "the top level must be a list").Hintf(`start each entry with "- "`)
			continue
		}
		for _, item := range document.Items() {
			item.Key = opgen.Ident{Name: "this entry", Pos: item.Pos()}
			items = append(items, item)
		}
	}
	return items
}

// ReadOps returns the ops in the documents of a file, which Paddle's parse step
// may or may not have been run on. They are sound if r has no errors.
func ReadOps(documents []yamlfile.Node, r *opgen.Report) (ops []*Op) {
	for _, entry := range entries(documents, r) {
		o := opReader{new(Op), r}
		read := o.readRaw
		if entry.Has("inputs") && entry.Has("name") {
			read = o.readParsed
		}
		if read(entry) {
			o.finish()
			ops = append(ops, o.Op)
		}
	}
	return ops
}

func text(n yamlfile.Node) opgen.Ident {
	text, _ := n.Text()
	return text
}

// given returns the zero Node for a key that is null.
func given(n yamlfile.Node) yamlfile.Node {
	if n.IsNull() {
		return yamlfile.Node{}
	}
	return n
}

func readName(n yamlfile.Node, r *opgen.Report) (name opgen.Ident) {
	parse(text(n), "log_softmax", r, func(p *parser) { name = p.name() })
	return name
}

// readRaw reports false if the signature is beyond use.
func (o opReader) readRaw(entry yamlfile.Node) bool {
	f := entry.Fields("op", "backward_op", "forward", "args", "output", "infer_meta", "kernel", "backward", "invoke", "composite",
		"inplace", "view", "optional", "intermediate", "no_need_buffer", "data_transform", "support_dygraph_mode", "support_tensor", "traits", "interfaces")
	r, nameKey := o.report, "op"
	if f.Get("backward_op").Exists() {
		nameKey = "backward_op"
	}
	if o.Ident = readName(f.Require(nameKey), r); o.Name == "" {
		return false
	}
	f = f.Named(o.Ident)
	ok := parse(text(f.Require("args")), "(Tensor x, int axis = -1)", r, func(p *parser) { p.args(&o.Signature) })
	if output := given(f.Require("output")); output.Exists() {
		ok = parse(text(output), "Tensor(out), Tensor[](rest){n}", r, func(p *parser) { p.outputs(&o.Signature) }) && ok
	}
	if nameKey == "backward_op" {
		o.Forward = new(Signature)
		ok = parse(text(f.Require("forward")), "tanh (Tensor x) -> Tensor(out)", r, func(p *parser) { p.signature(o.Forward) }) && ok
	}
	if !ok {
		return false
	}

	for _, p := range o.params("optional", f.Get("optional").Names(), "inputs or outputs", slices.Concat(o.Inputs, o.Outputs)) {
		for _, same := range []*Param{p, find(o.Outputs, p.Name)} {
			if same != nil {
				same.Optional = true
			}
		}
	}
	for _, p := range o.params("intermediate", f.Get("intermediate").Names(), "outputs", o.Outputs) {
		p.Intermediate = true
	}
	for key, pairs := range map[string]*[]Pair{"inplace": &o.InPlace, "view": &o.View} {
		parse(text(f.Get(key)), "(x -> out)", r, func(p *parser) { p.pairs(func(in, out opgen.Ident) { o.addPair(pairs, key, in, out) }) })
	}
	o.Invoke = parseExpr(text(f.Get("invoke")), "scale(x, 2.0f)", r)
	o.Composite = parseExpr(text(f.Get("composite")), "tanh_grad(out, out_grad, x_grad)", r)
	o.Eager = f.Get("support_dygraph_mode").Bool(false)
	o.readKernel(f.Get("kernel"))
	o.readCommon(f)
	return true
}

// readCommon reads the keys that the parse step leaves much as they are.
func (o opReader) readCommon(f yamlfile.Fields) {
	o.Backward = readName(given(f.Get("backward")), o.report)
	o.NoNeedBuffer = o.params("no_need_buffer", given(f.Get("no_need_buffer")).Names(), "inputs", o.Inputs)
	o.SupportTensor = opgen.Names(f.Get("support_tensor").Names())
	o.Traits, o.Interfaces = opgen.Names(f.Get("traits").Names()), opgen.Names(f.Get("interfaces").Names())

	if node := given(f.Get("data_transform")); node.Exists() {
		f := node.Fields("skip_transform", "support_trans_dtype")
		o.Transform = &Transform{
			Skip:      o.params("skip_transform", f.Get("skip_transform").Names(), "inputs", o.Inputs),
			KeepDType: o.params("support_trans_dtype", f.Get("support_trans_dtype").Names(), "inputs", o.Inputs),
		}
	}
	if node := f.Get("infer_meta"); node.Exists() {
		f := node.Fields("func", "param", "spmd_rule", "local_shape", "global_shape")
		o.InferMeta = &InferMeta{Params: paramList(f.Get("param"))}
		parse(text(f.Require("func")), "UnchangedInferMeta", o.report, func(p *parser) { o.InferMeta.Func = p.qualifiedName() })
		for _, key := range []string{"spmd_rule", "local_shape", "global_shape"} {
			if value := f.Get(key); value.Exists() {
				o.InferMeta.Others = append(o.InferMeta.Others, Setting{key, value.String()})
			}
		}
	}
}

// paramList is nil only if the key is absent.
func paramList(n yamlfile.Node) []opgen.Ident {
	if !given(n).Exists() {
		return nil
	}
	return append([]opgen.Ident{}, n.Names()...)
}

func (o opReader) readKernel(node yamlfile.Node) {
	if !node.Exists() {
		return
	}
	f := node.Fields("func", "param", "data_type", "backend", "layout", "force_backend")
	choice := func(key string) (c *Choice) {
		parse(text(f.Get(key)), "dtype > x", o.report, func(p *parser) { c = p.choice() })
		return c
	}
	o.Kernel = &Kernel{
		Params:   paramList(f.Get("param")),
		DataType: choice("data_type"), Backend: choice("backend"), Layout: choice("layout"),
		ForceBackend: text(f.Get("force_backend")),
	}
	parse(text(f.Require("func")), "scale {dense -> dense}", o.report, func(p *parser) { o.Kernel.Funcs = p.kernelFuncs() })
}
