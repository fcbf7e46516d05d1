// Package opgen is the model of an op library: what its specs say, resolved and
// checked, with the place of every part.
//
// A dialect package such as opgen/mindspore reads specs into this model and
// calls [Library.Finish]. If no error is reported, the library is sound, and
// must not change from then on. The model knows no output language.
package opgen

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/internal/lists"
)

// A Library is a set of ops, and the overloaded APIs built on them.
type Library struct {
	Name string
	Pos  Pos    // where the name was given, if in a file
	Ops  []*Op  // sorted by name
	APIs []*API // sorted by name

	Partial bool // a file did not parse, so a name that is missing proves nothing

	Imports []*Library // those whose ops its formulas may call
}

// Op returns the op of that name, or nil.
func (l *Library) Op(name string) *Op {
	i, found := slices.BinarySearchFunc(l.Ops, name, func(op *Op, name string) int { return strings.Compare(op.Name, name) })
	if !found {
		return nil
	}
	return l.Ops[i]
}

// Callable returns the ops that can run: all but the deprecated call forms, and those that are left out.
func (l *Library) Callable() []*Op {
	return slices.DeleteFunc(slices.Clone(l.Ops), func(op *Op) bool { return op.Deprecated || op.LeftOut })
}

// Declared is [Library.Callable] with the ops that are left out, whose kernels must still compile.
func (l *Library) Declared() []*Op {
	return slices.DeleteFunc(slices.Clone(l.Ops), func(op *Op) bool { return op.Deprecated })
}

// OpNames returns the name of each op.
func OpNames(ops []*Op) []string { return lists.Map(ops, func(op *Op) string { return op.Name }) }

// An Op is one operator.
type Op struct {
	Name string
	Pos  Pos
	Doc  string
	// Manual is a long description for Python users, or "". If the op has no doc
	// of its own, Doc is the first paragraph of this.
	Manual string

	Class      Ident // in UpperCamelCase; every op has one
	NoClass    bool  // it gets no primitive class
	Function   Ident // empty if it gets no function of its own
	Deprecated bool  // it only describes an old call form of an API
	LeftOut    bool  // by a [Selection]

	Args    []*Arg
	Returns []*Return
	Groups  [][]*Arg // args that are promoted to one element type

	Key      *Arg      // the arg whose element type picks the kernel, or nil
	Elements []Element // the types that Key may have; nil means all
	Infer    bool      // an infer function gives the shapes that no rule does

	Body *Formula // a call that gives its results where it has no kernel, or nil

	Grads             []*Grad
	NonDifferentiable bool // its results are constants

	View          bool // its result looks at the memory of its first tensor arg
	GraphView     bool
	BpropExpander bool
	Labels        []Label
	Dispatch      *Dispatch  // nil if the spec has no dispatch block
	Aclnn         string     // the CANN symbol of the generated Ascend call, if there is one
	AclnnCall     *AclnnCall // nil if there is none, or no call could pass the op's types
	AutogradIndex int        // its place among ops with a gradient slot, or -1

	misnamed bool // it has a name that no language could spell
}

// An Ident is a name, and the place that chose it.
type Ident struct {
	Name string
	Pos  Pos
}

// Summary returns the first paragraph of the op's doc.
func (op *Op) Summary() string {
	summary, _, _ := strings.Cut(op.Doc, "\n\n")
	return summary
}

// Arg returns the arg of that name, or nil.
func (op *Op) Arg(name string) *Arg {
	if i := slices.IndexFunc(op.Args, func(a *Arg) bool { return a.Name == name }); i >= 0 {
		return op.Args[i]
	}
	return nil
}

// ArgNames returns the names of the op's args, in order.
func (op *Op) ArgNames() []string {
	return lists.Map(op.Args, func(arg *Arg) string { return arg.Name })
}

// Supports reports whether the spec allows a kernel on the device.
func (op *Op) Supports(d Device) bool {
	return op.Dispatch == nil || !op.Dispatch.Routes[d].Unsupported
}

// Results returns the op's returns that come about in the given way.
func (op *Op) Results(origin Origin) []*Return {
	return slices.DeleteFunc(slices.Clone(op.Returns), func(r *Return) bool { return r.Origin != origin })
}

// An Arg is one argument of an op.
type Arg struct {
	Name  string
	Pos   Pos
	Doc   string
	Index int

	Type     Type    // what the kernel gets
	Casts    []Type  // further types that a caller may pass
	Handler  Handler // applied after a cast
	Values   []Ident // the strings allowed; nil means all
	Default  Value   // nil if there is none; as a caller would pass it
	PrimInit bool    // a primitive takes it when it is made, not when it is called
	Access   Access
	Written  bool // the kernel may change it

	Elements   []Element // the element types allowed; nil means all
	Like       *Arg      // the arg whose element type it must have
	AnyElement bool      // it is exempt from the op's Elements
	Shape      *Expr     // the pattern that its shape must match, or nil
	Bounds     []Bound   // the lowest and highest values that tests give it, or nil

	Source ArgSource
}

// A Bound is a number, or a size if that is not nil.
type Bound struct {
	Number float64
	Size   *Expr
	Source Ident
}

// ArgSource is an arg's declaration as its spec spells it.
type ArgSource struct {
	Type    string
	Casts   []string
	Handler string
	Default string
	Shape   string
}

// ReturnSource is a result's declaration as its spec spells it.
type ReturnSource struct {
	Type  string
	Shape string
}

// Optional reports whether the arg may be None.
func (a *Arg) Optional() bool { return a.Default == None{} }

// A Return is one result of an op.
type Return struct {
	Name  string
	Pos   Pos
	Doc   string
	Index int

	Type    Type
	Origin  Origin
	InPlace *Arg    // the arg that is returned, or nil
	Element Element // a fixed element type, or else
	Like    *Arg    // the arg that gives it, or else the op's Key does
	Shape   *Expr

	Optional bool // it may be None
	Constant bool // no gradient flows through it

	Source ReturnSource
}

// ParamName returns the name of a result among a function's parameters, where it
// must differ from those of the args.
func (op *Op) ParamName(r *Return) string {
	if op.Arg(r.Name) == nil {
		return r.Name
	}
	return op.freeName(r.Name+"_out", "_out")
}

// GradName is [Op.ParamName] for the gradient that arrives for a result.
func (op *Op) GradName(r *Return) string { return op.freeName(op.ParamName(r)+"_grad", "_in") }

// ResultParams returns every name that [Op.ParamName] and [Op.GradName] give.
func (op *Op) ResultParams() (params []Ident) {
	for _, r := range op.Returns {
		params = append(params, Ident{op.ParamName(r), r.Pos}, Ident{op.GradName(r), r.Pos})
	}
	return params
}

func (op *Op) freeName(name, suffix string) string {
	for op.Arg(name) != nil || slices.ContainsFunc(op.Returns, func(r *Return) bool { return r.Name == name }) {
		name += suffix
	}
	return name
}

// An Origin says who makes a result.
type Origin uint8

// The origins.
const (
	Returned Origin = iota // the kernel makes and returns it
	Filled                 // it is allocated from a rule or an infer function, and the kernel fills it
	Aliased                // it is an arg that the kernel changes in place
	Viewed                 // the kernel returns its layout in the memory of an arg
)

// Access is what a signature says that an op does with an arg.
type Access string

// The kinds of access. The empty one means that the spec does not say.
const (
	Read  Access = "read"
	Write Access = "write"
	Ref   Access = "ref"
)

// A Handler adjusts an arg's value after its cast.
type Handler uint8

// The handlers.
const (
	Pair     Handler = iota + 1 // a number n becomes (n, n)
	LastPair                    // as Pair, and four items become the last two
	FoldCase                    // a string matches the arg's values in any letter case
)

// A Label is an attribute that an op's primitive starts with.
type Label struct {
	Ident
	Value Value
}

// A Device is a kind of processor.
type Device uint8

// The devices.
const (
	CPU Device = iota
	GPU
	Ascend
)

// Devices lists every device.
var Devices = [...]Device{CPU, GPU, Ascend}

func (d Device) String() string { return [...]string{"CPU", "GPU", "Ascend"}[d] }

// Name returns what the runtime and the command call the device.
func (d Device) Name() string { return strings.ToLower(d.String()) }

// Dispatch narrows or customises where an op runs.
type Dispatch struct {
	Enabled bool
	Comm    bool // the op communicates between processes
	Routes  [len(Devices)]Route
}

// A Route is how an op runs on one device. The zero Route is the generated call.
type Route struct {
	Unsupported bool
	Custom      string // the name of a hand-written call
}
