package paddle

import (
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// readParsed reads an entry of a *.parsed.yaml file. What such an entry says twice is read once.
func (o opReader) readParsed(entry yamlfile.Node) bool {
	f := entry.Fields("name", "inputs", "attrs", "outputs", "no_need_buffer", "data_transform", "support_tensor", "traits", "interfaces",
		"kernel", "infer_meta", "inplace", "view", "invoke", "composite", "backward", "forward")
	if !o.readParsedSignature(&o.Signature, f) {
		return false
	}
	if forward := given(f.Get("forward")); forward.Exists() {
		if o.Forward = new(Signature); !o.readParsedSignature(o.Forward, forward.Fields("name", "inputs", "attrs", "outputs")) {
			return false
		}
	}
	for key, pairs := range map[string]*[]Pair{"inplace": &o.InPlace, "view": &o.View} {
		for _, pair := range f.Get(key).Entries() {
			o.addPair(pairs, key, text(pair), pair.Key)
		}
	}
	o.Invoke = o.readParsedCall(f.Get("invoke"), "func", "args")
	o.Composite = o.readParsedCall(f.Get("composite"), "func_name", "func_args")
	o.readParsedKernel(f.Get("kernel"))
	o.readCommon(f)
	return true
}

func (o opReader) readParsedSignature(s *Signature, f yamlfile.Fields) bool {
	s.Ident = readName(f.Require("name"), o.report)
	f, ok := f.Named(s.Ident), s.Name != ""
	for _, key := range []string{"inputs", "attrs", "outputs"} {
		for _, node := range f.Require(key).Items() {
			f := node.Fields("typename", "name", "default_value", "size", "optional", "intermediate", "no_need_buffer", "data_transform", "data_type")
			p := &Param{
				Ident:        readName(f.Require("name"), o.report),
				Default:      parseExpr(text(f.Get("default_value")), "0.5f", o.report),
				Size:         parseExpr(text(f.Get("size")), "x.size()", o.report),
				Optional:     f.Get("optional").Bool(false),
				Intermediate: f.Get("intermediate").Bool(false),
			}
			switch {
			case !parse(text(f.Require("typename")), "int[]", o.report, func(in *parser) { p.Type = in.typ() }) || p.Name == "":
				ok = false
			case key == "outputs":
				s.addOutput(p, o.report)
			default:
				s.addArg(p, o.report)
			}
		}
	}
	return ok
}

func (o opReader) readParsedCall(node yamlfile.Node, nameKey, argsKey string) *Expr {
	if !node.Exists() {
		return nil
	}
	f := node.Fields(nameKey, argsKey)
	call := text(f.Require(nameKey))
	call.Name += "(" + f.Require(argsKey).String() + ")"
	return parseExpr(call, "x, 2.0f", o.report)
}

func (o opReader) readParsedKernel(node yamlfile.Node) {
	if !node.Exists() {
		return
	}
	f := node.Fields("func", "param", "data_type", "backend", "layout", "dispatch", "force_backend")
	o.Kernel = &Kernel{
		Params:   paramList(f.Get("param")),
		DataType: o.readParsedChoice(f.Get("data_type")), Backend: o.readParsedChoice(f.Get("backend")), Layout: o.readParsedChoice(f.Get("layout")),
		ForceBackend: text(given(f.Get("force_backend"))),
	}
	dispatch := map[string][]yamlfile.Node{}
	for _, entry := range f.Get("dispatch").Entries() {
		dispatch[entry.Key.Name] = given(entry).Items()
	}
	kinds := func(n yamlfile.Node) (kinds []TensorKind) {
		for _, name := range n.Texts() {
			kinds = append(kinds, checkKind(name, o.report))
		}
		return kinds
	}
	for _, item := range f.Require("func").Items() {
		function := KernelFunc{Ident: readName(item, o.report)}
		if sides := dispatch[function.Name]; len(sides) == 2 {
			function.Inputs, function.Outputs = kinds(sides[0]), kinds(sides[1])
		}
		o.Kernel.Funcs = append(o.Kernel.Funcs, function)
	}
	if o.Kernel.Funcs == nil {
		o.report.Errorf(node.Key.Pos, "the kernel of %s has no func", o.Name).Hintf("name one")
	}
}

func (o opReader) readParsedChoice(node yamlfile.Node) *Choice {
	if !given(node).Exists() {
		return nil
	}
	f := node.Fields("ordered", "candidates", "to_complex_flag")
	choice, flags := &Choice{Ordered: f.Get("ordered").Bool(false)}, f.Get("to_complex_flag").Items()
	for i, item := range f.Require("candidates").Items() {
		var name opgen.Ident
		if parse(text(item), "x", o.report, func(p *parser) { name = p.qualifiedName() }) {
			choice.Candidates = append(choice.Candidates, Candidate{Ident: name, Complex: i < len(flags) && flags[i].Bool(false)})
		}
	}
	if choice.Candidates == nil {
		return nil
	}
	return choice
}
