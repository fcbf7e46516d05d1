package paddle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// An Operator is an op as Paddle's static graphs know it, under its legacy names.
type Operator struct {
	Op         *Op
	Name       string
	KernelName string // the name of the op, which kernels are found by

	Inputs, Outputs []*Slot
	Attrs           []*Attribute

	Grad, Of *Operator
	Invoked  *Operator // what a backward op with no kernel runs

	KernelKeyFunc   string // written by hand, or ""
	ComplexPromote  []string
	ManualSignature bool
	VarType         *VarType
	Checkpoints     []Checkpoint
}

// A Slot is an input or an output of an operator.
type Slot struct {
	*Param
	Alias     string // the legacy name
	Extra     bool
	KeepEmpty bool // a list of gradients keeps the places of those that are not wanted
}

// Key returns the slot's name in a graph.
func (s *Slot) Key() string { return slotKey(s.Alias) }

// slotKey spells the name of a gradient as graphs do.
func slotKey(alias string) string {
	if of, isGrad := strings.CutSuffix(alias, gradSuffix); isGrad {
		return of + "@GRAD"
	}
	return alias
}

// An Attribute is one of an operator.
type Attribute struct {
	*Param
	Alias string // the legacy name
	Held  Type   // how the operator stores it

	InAttr          bool   // the attribute itself may be a tensor
	Tensor, Tensors string // the inputs that may stand in for it, or ""
	Declared        bool   // op_compat.yaml names those
}

// Slot returns the slot or nil.
func (o *Operator) Slot(p *Param) *Slot {
	for _, slots := range [][]*Slot{o.Inputs, o.Outputs} {
		if p.Index < len(slots) && slots[p.Index].Param == p {
			return slots[p.Index]
		}
	}
	return nil
}

// Source returns the slot of the forward operator that a backward one's param stands for, or is the gradient of.
func (o *Operator) Source(p *Param) *Slot { return o.Of.Slot(p.From.In(&o.Of.Op.Signature)) }

// Arg returns the param that an arg of an invoke or a composite names, or nil.
func (op *Op) Arg(e *Expr) *Param {
	if e.Form != NameForm {
		return nil
	}
	for _, params := range [][]*Param{op.Inputs, op.Attrs, op.Outputs} {
		if p := find(params, e.Text); p != nil {
			return p
		}
	}
	return nil
}

// GoesToKernel reports whether an arg is among the kernel's params.
func (op *Op) GoesToKernel(p *Param) bool {
	return slices.ContainsFunc(op.Kernel.Params, func(name opgen.Ident) bool { return op.calls(p, name.Name) })
}

// calls reports whether an arg has that name here, or as an attribute of the forward op.
func (op *Op) calls(p *Param, name string) bool {
	return p.Name == name || p.From.Role == Attr && op.Forward.Attrs[p.From.Index].Name == name
}

func newOperator(op *Op, name string, c *Compat, r *opgen.Report) *Operator {
	o := &Operator{Op: op, Name: name, KernelName: name}
	rename := c.rename
	if op.Forward == nil { // none of its params is a gradient, whatever it is called
		rename = func(name string) string { return cmp.Or(c.Names[name], name) }
	}
	for _, p := range op.Inputs {
		o.Inputs = append(o.Inputs, &Slot{Param: p, Alias: rename(p.Name), Extra: slices.Contains(c.ExtraInputs, p.Name)})
	}
	for _, p := range op.Outputs {
		o.Outputs = append(o.Outputs, &Slot{Param: p, Alias: rename(p.Name), Extra: slices.Contains(c.ExtraOutputs, p.Name)})
	}
	for _, p := range op.Attrs {
		o.Attrs = append(o.Attrs, newAttribute(p, c, r))
	}
	return o
}

func newAttribute(p *Param, c *Compat, r *opgen.Report) *Attribute {
	a := &Attribute{Param: p, Alias: cmp.Or(c.Names[p.Name], p.Name), Held: p.Type}
	slot := opgen.UpperCamel(strings.ToLower(p.Name)) + "Tensor"
	scalar, array := c.Scalars[p.Name], c.IntArrays[p.Name]
	switch {
	case scalar != nil && !p.Type.IsScalar():
		r.Errorf(scalar.Pos, "%s is %s at %v, not a Scalar", p.Name, p.Type, p.Pos).Hintf("remove it here, or change its type")
	case array != nil && p.Type != IntArray:
		r.Errorf(array.Pos, "%s is %s at %v, not an IntArray", p.Name, p.Type, p.Pos).Hintf("remove it here, or change its type")
	case scalar != nil:
		a.Held, a.InAttr, a.Declared = cmp.Or(scalar.Type, p.Type), scalar.InAttr, scalar.Tensor != ""
		if !a.InAttr {
			a.Tensor = cmp.Or(scalar.Tensor, slot)
		}
	case array != nil:
		a.Held, a.InAttr, a.Declared = cmp.Or(array.Type, p.Type), array.InAttr, true
		a.Tensor, a.Tensors = array.Tensor, array.Tensors
	case p.Type.IsScalar():
		a.Tensor = slot
	case p.Type == IntArray:
		a.Tensor, a.Tensors = slot, slot+"List"
	}
	return a
}
