package paddle

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// What an op must satisfy by itself, whether it was read from raw or from parsed YAML.

func appendParam(params *[]*Param, p *Param) {
	p.Index, *params = len(*params), append(*params, p)
}

func (s *Signature) addArg(p *Param, r *opgen.Report) {
	if find(s.Inputs, p.Name) != nil || find(s.Attrs, p.Name) != nil {
		r.Errorf(p.Pos, "%s has two args named %s", s.Name, p.Name).Hintf("rename one")
	}
	if p.Type.IsTensor() {
		if len(s.Attrs) > 0 {
			r.Errorf(p.Pos, "the tensor %s comes after an attribute of %s", p.Name, s.Name).Hintf("put all tensors first")
		} else if p.Default != nil {
			r.Errorf(p.Default.Source.Pos, "the tensor %s cannot have a default", p.Name).Hintf("list it under optional")
		}
		appendParam(&s.Inputs, p)
		return
	}
	if n := len(s.Attrs); n > 0 && s.Attrs[n-1].Default != nil && p.Default == nil {
		r.Errorf(p.Pos, "%s has no default, but comes after an attribute that has one", p.Name).Hintf("give it one, or move it")
	}
	checkDefault(p, r)
	appendParam(&s.Attrs, p)
}

func checkDefault(p *Param, r *opgen.Report) {
	if _, known := meanings[p.Type]; p.Default == nil || !known {
		return
	}
	if _, fits := p.Default.valueAs(p.Type); !fits || !p.Default.isConstant() {
		r.Errorf(p.Default.Source.Pos, "the default of %s is no constant of type %s: %s", p.Name, p.Type, p.Default.Source.Name).
			Hintf(`write it as in C++: 1, 0.5f, true, "text", {1, 2}, DataType::FLOAT32, CPUPlace()`)
	}
}

func (s *Signature) addOutput(p *Param, r *opgen.Report) {
	switch _, known := meanings[p.Type]; {
	case known && !p.Type.IsTensor():
		r.Errorf(p.Pos, "the output %s is of type %s", p.Name, p.Type).Hintf("an output is a Tensor or a Tensor[]")
	case p.Size != nil && p.Type == Tensor:
		r.Errorf(p.Size.Source.Pos, "%s has a size, but is not a list", p.Name).Hintf("write Tensor[], or remove the size")
	case find(s.Outputs, p.Name) != nil:
		r.Errorf(p.Pos, "%s has two outputs named %s", s.Name, p.Name).Hintf("name each, as in Tensor(first), Tensor(second)")
	}
	appendParam(&s.Outputs, p)
}

// An opReader fills in one op.
type opReader struct {
	*Op
	report *opgen.Report
}

// param returns the one of that name, or reports that key names none.
func (o opReader) param(key string, name opgen.Ident, what string, among []*Param) *Param {
	p := find(among, name.Name)
	if p == nil {
		o.report.Errorf(name.Pos, "%s of %s names %q, which is not one of its %s", key, o.Name, name.Name, what).Suggest(name.Name, names(among))
	}
	return p
}

func (o opReader) params(key string, list []opgen.Ident, what string, among []*Param) (found []*Param) {
	for _, name := range list {
		if p := o.param(key, name, what, among); p != nil {
			found = append(found, p)
		}
	}
	return found
}

func (o opReader) addPair(pairs *[]Pair, key string, in, out opgen.Ident) {
	switch pair := (Pair{o.param(key, in, "inputs", o.Inputs), o.param(key, out, "outputs", o.Outputs)}); {
	case pair.In == nil || pair.Out == nil:
	case pair.In.Type != pair.Out.Type:
		o.report.Errorf(out.Pos, "%s is a %s, so it cannot have the memory of %s, a %s", out.Name, pair.Out.Type, in.Name, pair.In.Type).Hintf("give both one type")
	default:
		*pairs = append(*pairs, pair)
	}
}

// finish resolves the names that need the whole op.
func (o opReader) finish() {
	if o.Forward != nil {
		o.traceParams()
	}
	if o.Kernel != nil {
		o.finishKernel()
	}
	if o.InferMeta != nil && o.InferMeta.Params == nil && o.Kernel != nil {
		o.InferMeta.Params = o.Kernel.Params
	}
	for _, call := range []**Expr{&o.Invoke, &o.Composite} {
		if *call != nil && (*call).Form != CallForm {
			o.report.Errorf((*call).Source.Pos, "this is not a call").Hintf("write it like scale(x, 2.0f)")
			*call = nil
		}
	}
}

func (o opReader) finishKernel() {
	k, args := o.Kernel, o.Args()
	if k.Params == nil {
		k.Params = make([]opgen.Ident, len(args))
		for i, arg := range args {
			k.Params[i] = arg.Ident
		}
	}
	for _, name := range k.Params {
		isArg := slices.ContainsFunc(args, func(p *Param) bool { return o.calls(p, name.Name) })
		if !isArg && namedConstants[name.Name] == nil && !isDigit((name.Name + " ")[0]) {
			o.report.Warnf(name.Pos, "the kernel of %s does not get %s, which is not one of its args", o.Name, name.Name).Suggest(name.Name, names(args))
		}
	}
	for _, choice := range []*Choice{k.DataType, k.Backend, k.Layout} {
		for i := 0; choice != nil && i < len(choice.Candidates); i++ {
			c := &choice.Candidates[i]
			if _, isConstant := (&Expr{Form: NameForm, Text: c.Name}).Member(DataType); !isConstant || choice != k.DataType {
				c.Arg = o.param("kernel", c.Ident, "args", args)
			}
			if choice == k.DataType && c.Arg != nil && !c.Arg.Type.IsTensor() && c.Arg.Type != DataType && c.Arg.Type != "int" {
				o.report.Errorf(c.Pos, "%s is a %s, which gives no data type", c.Name, c.Arg.Type).Hintf("name a tensor or a DataType")
			}
		}
	}
	if k.ForceBackend.Name != "" {
		o.param("force_backend", k.ForceBackend, "attributes", o.Attrs)
	}
	if i := slices.IndexFunc(k.Funcs, func(f KernelFunc) bool { return f.Inputs == nil }); i >= 0 && len(k.Funcs) > 1 {
		o.report.Errorf(k.Funcs[i].Pos, "%s has several kernels, so each must say what it takes", o.Name).Hintf("write %s {dense -> dense}", k.Funcs[i].Name)
	}
}
