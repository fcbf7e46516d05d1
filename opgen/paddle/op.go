// Package paddle reads PaddlePaddle's op YAML; docs/paddle.md describes it.
//
// [ReadOps] gives each [Op] as its spec declares it, and [Link] ties backward ops
// to forward ones. That one model has two uses: [Lower] makes ops of opgen's own of
// it, and [Operators] the operators that Paddle's static graphs register.
package paddle

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// An Op is a forward or a backward op.
type Op struct {
	Signature

	Kernel    *Kernel    // nil if it has none
	InferMeta *InferMeta // likewise
	Invoke    *Expr      // a call of another op that stands for this one, or nil
	Composite *Expr      // a call of a C++ function that is made of other ops, or nil

	InPlace, View []Pair
	NoNeedBuffer  []*Param // inputs whose elements it does not read
	Transform     *Transform
	Eager         bool // support_dygraph_mode

	SupportTensor, Traits, Interfaces []string // only passed on

	Backward opgen.Ident // empty if it names none
	Forward  *Signature  // what a backward op calls its forward op and that one's params

	Grad, Of *Op // its backward and its forward op, if [Link] has found them
}

// A Signature is a name with params.
type Signature struct {
	opgen.Ident
	Inputs, Attrs, Outputs []*Param
}

// Args returns the inputs and then the attributes.
func (s *Signature) Args() []*Param { return slices.Concat(s.Inputs, s.Attrs) }

// Stem returns the name without the underscore that marks an op as in place.
func (s *Signature) Stem() string { return stem(s.Name) }

func stem(name string) string { return strings.TrimSuffix(name, "_") }

// HasKernel reports whether the op runs a kernel of its own.
func (op *Op) HasKernel() bool { return op.Invoke == nil && op.Kernel != nil && op.InferMeta != nil }

// A Param is an input, an attribute or an output.
type Param struct {
	opgen.Ident
	Type    Type
	Index   int   // among those of its kind
	Default *Expr // of an attribute, or nil
	Size    *Expr // of an output that is a list, or nil

	Optional, Intermediate bool

	From Source // of a backward op
}

// A Source is what a backward op's param is to the forward op.
type Source struct {
	Role  Role
	Index int // among the forward op's inputs, attributes or outputs
}

// A Role is the kind of a [Source]. Zero means that the forward op has no such thing.
type Role uint8

// The roles.
const (
	Input Role = iota + 1
	Attr
	Output
	OutputGrad
	InputGrad
)

// In returns the param that s stands for, or is the gradient of.
func (s Source) In(forward *Signature) *Param {
	switch s.Role {
	case Input, InputGrad:
		return forward.Inputs[s.Index]
	case Attr:
		return forward.Attrs[s.Index]
	}
	return forward.Outputs[s.Index]
}

// A Pair is an output that has the memory of an input.
type Pair struct{ In, Out *Param }

// A Transform exempts inputs from being moved or cast for the kernel.
type Transform struct{ Skip, KeepDType []*Param }

// A Kernel says which kernels an op runs, and how one is picked.
type Kernel struct {
	Funcs                     []KernelFunc
	Params                    []opgen.Ident
	DataType, Backend, Layout *Choice // each may be nil
	ForceBackend              opgen.Ident
}

// A KernelFunc is one kernel, and the kinds of tensor that it takes and gives, if it says.
type KernelFunc struct {
	opgen.Ident
	Inputs, Outputs []TensorKind
}

// A TensorKind is a way of storing a tensor.
type TensorKind string

// The kinds.
const (
	Dense        TensorKind = "dense"
	SelectedRows TensorKind = "selected_rows"
	SparseCOO    TensorKind = "sparse_coo"
	SparseCSR    TensorKind = "sparse_csr"
)

// A Choice lists where a part of a kernel's key comes from.
type Choice struct {
	Ordered    bool // the first that is set counts
	Candidates []Candidate
}

// A Candidate is an arg, or a constant such as DataType::FLOAT32.
type Candidate struct {
	opgen.Ident
	Arg     *Param // nil for a constant
	Complex bool   // the complex type with its precision is meant
}

// An InferMeta names the C++ function that gives the outputs' shapes and types.
type InferMeta struct {
	Func   opgen.Ident
	Params []opgen.Ident
	Others []Setting // only passed on
}

// A Setting is a key and its text.
type Setting struct{ Key, Value string }

func find(params []*Param, name string) *Param {
	if i := slices.IndexFunc(params, func(p *Param) bool { return p.Name == name }); i >= 0 {
		return params[i]
	}
	return nil
}

func names(params []*Param) []string {
	return lists.Map(params, func(p *Param) string { return p.Name })
}
