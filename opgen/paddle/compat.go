package paddle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// A Compat is what op_compat.yaml says of one op. Several entries for it add up.
type Compat struct {
	Renaming
	Backward []Renaming // its backward op, then that one's, and so on

	Names        map[string]string // of its params, in its operator
	Scalars      map[string]*TensorAttr
	IntArrays    map[string]*TensorAttr
	ExtraAttrs   []*Param
	ExtraInputs  []string
	ExtraOutputs []string

	ComplexPromote  []opgen.Ident          // two inputs, as the operator names them
	KeepEmptyGrads  []opgen.Ident          // outputs of its backward ops
	KernelKeyFuncs  map[string]opgen.Ident // by op, written by hand
	ManualSignature []opgen.Ident          // ops whose argument mapping is written by hand
	VarTypes        map[string]*VarType    // by op

	mentioned []opgen.Ident // as params
}

// A TensorAttr says how a tensor stands in for a Scalar or an IntArray.
type TensorAttr struct {
	opgen.Ident
	Type            Type // what the operator holds it as; empty means as it is declared
	InAttr          bool // the attribute itself may be a tensor
	Tensor, Tensors string
}

// A VarType says that an output has the element type of an input, and by default its kind of tensor too.
type VarType struct {
	Output, Input string // as the operator names them
	RowsIf        string // if set, a bool attribute that chooses between selected rows and dense
}

// Compats are in the order of the file, with an index by the op's stem.
type Compats struct {
	List []*Compat
	byOp map[string]*Compat
}

// Read adds the entries of op_compat.yaml.
func (all *Compats) Read(documents []yamlfile.Node, r *opgen.Report) {
	if all.byOp == nil {
		all.byOp = map[string]*Compat{}
	}
	for _, entry := range entries(documents, r) {
		f := entry.Fields("op", "backward", "inputs", "attrs", "outputs", "scalar", "int_array", "extra",
			"complex_promote", "drop_empty_grad", "get_expected_kernel_type", "manual_signature", "var_type")
		var name Renaming
		if !parse(text(f.Require("op")), "add (elementwise_add)", r, func(p *parser) { name = p.renaming() }) {
			continue
		}
		name.Op.Name, name.Operator.Name = stem(name.Op.Name), stem(name.Operator.Name)
		c := all.byOp[name.Op.Name]
		if c == nil {
			c = &Compat{Renaming: name}
			all.byOp[name.Op.Name], all.List = c, append(all.List, c)
		} else if name.Op.Name != name.Operator.Name {
			c.Renaming = name
		}
		c.read(f, r)
	}
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

func (c *Compat) read(f yamlfile.Fields, r *opgen.Report) {
	parse(text(f.Get("backward")), "add_grad (elementwise_add_grad), add_double_grad", r, func(p *parser) {
		c.Backward = nil
		p.list("", func() { c.Backward = append(c.Backward, p.renaming()) })
	})
	for _, key := range []string{"inputs", "attrs", "outputs"} {
		for _, entry := range f.Get(key).Entries() {
			put(&c.Names, entry.Key.Name, entry.String())
			c.mentioned = append(c.mentioned, entry.Key)
		}
	}
	for _, entry := range f.Get("scalar").Entries() {
		put(&c.Scalars, entry.Key.Name, readTensorAttr(entry, scalarTypes, r))
		c.mentioned = append(c.mentioned, entry.Key)
	}
	for _, entry := range f.Get("int_array").Entries() {
		put(&c.IntArrays, entry.Key.Name, readTensorAttr(entry, intArrayTypes, r))
		c.mentioned = append(c.mentioned, entry.Key)
	}
	for _, entry := range f.Get("get_expected_kernel_type").Entries() {
		parse(text(entry), "GetReduceExpectedKernelType", r, func(p *parser) { put(&c.KernelKeyFuncs, stem(entry.Key.Name), p.qualifiedName()) })
	}
	for _, entry := range f.Get("var_type").Entries() {
		f := entry.Fields("output", "like", "rows_if")
		put(&c.VarTypes, stem(entry.Key.Name), &VarType{f.Require("output").String(), f.Require("like").String(), f.Get("rows_if").String()})
	}
	if node := f.Get("complex_promote"); node.Exists() {
		if c.ComplexPromote = node.Names(); len(c.ComplexPromote) != 2 {
			r.Errorf(node.Pos(), "complex_promote needs two inputs, not %d", len(c.ComplexPromote)).Hintf("write it like [X, Y]")
			c.ComplexPromote = nil
		}
	}
	c.KeepEmptyGrads = append(c.KeepEmptyGrads, f.Get("drop_empty_grad").Names()...)
	c.mentioned = append(c.mentioned, f.Get("drop_empty_grad").Names()...)
	c.ManualSignature = append(c.ManualSignature, f.Get("manual_signature").Names()...)
	c.readExtra(f.Get("extra").Fields("attrs", "inputs", "outputs"), r)
}

func (c *Compat) readExtra(f yamlfile.Fields, r *opgen.Report) {
	c.ExtraInputs = append(c.ExtraInputs, opgen.Names(f.Get("inputs").Names())...)
	c.ExtraOutputs = append(c.ExtraOutputs, opgen.Names(f.Get("outputs").Names())...)
	for _, declaration := range f.Get("attrs").Texts() {
		parse(declaration, "bool use_mkldnn = false", r, func(p *parser) {
			switch attr := p.param(); {
			case attr.Default == nil:
				p.unexpected(`"="`)
			case attr.Type.IsTensor():
				r.Errorf(attr.Pos, "the extra attribute %s cannot be a tensor", attr.Name).Hintf("list it under inputs")
			case find(c.ExtraAttrs, attr.Name) == nil:
				checkDefault(attr, r)
				c.ExtraAttrs = append(c.ExtraAttrs, attr)
			}
		})
	}
}

// These are by what data_type says.
var (
	scalarTypes   = map[string]Type{"bool": "bool", "int": "int", "int64_t": "int64_t", "float": "float", "double": "double", "std::string": "str"}
	intArrayTypes = map[string]Type{"int": "int[]", "int64_t": "int64_t[]"}
)

func readTensorAttr(entry yamlfile.Node, types map[string]Type, r *opgen.Report) *TensorAttr {
	f := entry.Fields("data_type", "support_tensor", "tensor_name", "tensors_name")
	attr := &TensorAttr{Ident: entry.Key, InAttr: f.Get("support_tensor").Bool(false)}
	if !attr.InAttr {
		attr.Tensor, attr.Tensors = f.Get("tensor_name").String(), f.Get("tensors_name").String()
	}
	if name, ok := f.Get("data_type").Text(); ok {
		if attr.Type = types[name.Name]; attr.Type == "" {
			r.Errorf(name.Pos, "%s cannot be held as %s", entry.Key.Name, name.Name).Suggest(name.Name, slices.Sorted(maps.Keys(types)))
		}
	}
	return attr
}

// rename returns a param's name in the operator. A gradient follows what it is the gradient of.
func (c *Compat) rename(name string) string {
	if of, isGrad := strings.CutSuffix(name, gradSuffix); isGrad {
		if renamed := c.rename(of); renamed != of {
			return renamed + gradSuffix
		}
	}
	return cmp.Or(c.Names[name], name)
}
