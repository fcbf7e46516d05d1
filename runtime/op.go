package runtime

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/goopgen/go-opgen/runtime/formula"
	"github.com/goopgen/go-opgen/runtime/shape"
)

// An Op describes one operator. Generated code fills in the exported fields
// from a checked spec and hands it to [Library.Define]; they never change after.
type Op struct {
	Name    string
	Class   string // what Go and C++ call it
	Args    []Arg
	Returns []Return

	Key         string     // the arg whose element type picks the kernel, if any
	Elements    []DType    // the types that the key may have; nil means all
	Groups      [][]string // args that are promoted to one element type
	Unsupported []Device
	Infer       bool // an infer function gives the shapes that no rule does
	View        bool // its kernel returns a [Layout] for each result, on every device
	Comm        bool // a [Handle] follows its results
	Labels      []Attr
	LeftOut     bool // of a selective build: it has only its names, ignores kernels, and refuses calls

	Body   *formula.Expr     // gives the results where no kernel is registered; it may be nil
	Ascend func(*Call) error // the aclnn call, where no kernel is registered; it may be nil

	Grads             []Grad
	NonDifferentiable bool // its results are constants

	library *Library
	link    sync.Once
	plan    plan
	kernels atomic.Pointer[kernelTable]
}

// An Arg describes one argument of an [Op].
type Arg struct {
	Name    string
	Type    Type
	Casts   []Type // further types that a caller may pass
	Handler Handler
	Values  []string // the strings allowed; nil means all
	Default Value    // zero if there is none
	Access  Access   // as a signature says, other than Write
	Written bool     // the kernel changes it

	Elements []DType // the element types allowed; nil means all
	Like     string  // the arg whose element type this one must have
	Shape    *shape.Expr
	Bounds   *[2]Bound // the lowest and highest values that tests give it; calls are not checked
}

// A Bound is a number, or a size if that is not nil.
type Bound struct {
	Number float64
	Size   *shape.Expr
}

// A Return describes one result of an [Op].
type Return struct {
	Name    string
	Type    Type
	InPlace string // the arg that is returned

	Element DType  // a fixed element type, or else
	Like    string // the arg that gives it, or else the op's key does
	Shape   *shape.Expr

	Optional bool // it may be None
	Constant bool // no gradient flows through it
}

func (r *Return) isOneTensor() bool { return r.Type == TensorType && !r.Optional }

func (a *Arg) optional() bool { return a.Default.typ == NoneType }

// Library returns the library that defines op.
func (op *Op) Library() *Library { return op.library }

// Fills reports whether the runtime allocates result i for the kernel to fill.
func (op *Op) Fills(i int) bool {
	r := &op.Returns[i]
	return r.Shape != nil && !op.View || op.Infer && r.Type == TensorType && r.InPlace == ""
}

// ResultCount returns the number of values that a call gives.
func (op *Op) ResultCount() int {
	if op.Comm {
		return len(op.Returns) + 1
	}
	return len(op.Returns)
}

// ArgIndex returns the position of the named arg, or -1.
func (op *Op) ArgIndex(name string) int {
	return slices.IndexFunc(op.Args, func(a Arg) bool { return a.Name == name })
}

// A plan is an op's table with names resolved to positions. It is made on the
// first call, so that a large library costs little to import.
type plan struct {
	key     int
	viewed  int // the arg that a view looks at
	groups  [][]int
	like    []int // by arg; nil if no arg constrains its element type
	written []int
	returns []returnPlan
	gradOf  []*gradPlan // by arg
	body    evalFunc
	shapes  *shape.Rules // nil if the op has none

	broadcastsAll bool // every arg that holds tensors is one tensor, and they broadcast together
}

type returnPlan struct {
	inPlace, like int
	filled        bool
}

func (op *Op) makePlan() {
	p := &op.plan
	p.key = op.ArgIndex(op.Key)
	p.viewed = slices.IndexFunc(op.Args, func(a Arg) bool { return a.Type.Elem() == TensorType })
	for _, names := range op.Groups {
		var group []int
		for _, name := range names {
			group = append(group, op.ArgIndex(name))
		}
		p.groups = append(p.groups, group)
	}

	var (
		operands    = make([]shape.Operand, len(op.Args))
		results     = make([]*shape.Expr, len(op.Returns))
		like        = make([]int, len(op.Args))
		constrained bool
		shaped      bool
	)
	for i, arg := range op.Args {
		operands[i], like[i] = shape.Operand{Name: arg.Name, Pattern: arg.Shape, Tensor: arg.Type == TensorType}, op.ArgIndex(arg.Like)
		constrained = constrained || arg.Like != "" || arg.Elements != nil
		shaped = shaped || arg.Shape != nil
		if arg.Written {
			p.written = append(p.written, i)
		}
	}
	for i, r := range op.Returns {
		results[i], shaped = r.Shape, shaped || r.Shape != nil
		p.returns = append(p.returns, returnPlan{op.ArgIndex(r.InPlace), op.ArgIndex(r.Like), op.Fills(i)})
	}
	if op.Body != nil {
		p.body = (&formulaLinker{op, make([]use, len(op.Args)), &results}).link(op.Body, dataUsed)
	}
	if constrained {
		p.like = like
	}
	if p.gradOf = op.linkFormulas(&results); shaped || len(results) > len(op.Returns) {
		p.shapes = shape.Compile(operands, results, len(op.Returns))
		p.broadcastsAll = p.shapes.OneBroadcast && !slices.ContainsFunc(op.Args, func(a Arg) bool {
			return a.Type != TensorType && (a.Type.Elem() == TensorType || a.Type.Elem() == AnyType)
		})
	}
}
