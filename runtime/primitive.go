package runtime

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// A Primitive is an op as an object, with attributes, a hook and functions of its
// own. It stands for a generated op, or defines a new one through its functions.
// Any goroutine may use it. Each Python Primitive is a view of one.
type Primitive struct {
	op    *Op // nil unless it stands for a generated op
	mu    sync.Mutex
	state atomic.Pointer[primitiveState]
}

// A primitiveState is replaced, never changed, so that calls read it without a lock.
type primitiveState struct {
	PrimitiveInfo
	attrs        []Attr
	attrsVersion uint32 // counts replacements and deletions
	signatures   []Signature
	functions    [roleLimit]Callable
	bprop        *gradientFunc
	hook         *hookEntry
	owner        Owner
	defined      *Op // made from the signatures, or for the last number of args
}

// PrimitiveInfo is a primitive's plain settings.
type PrimitiveInfo struct {
	Name         string
	InstanceName string
	Kind         PrimitiveKind
	BpropClass   string // what errors call the cell whose bprop is the hook

	Const       bool  // inference sees every value and gives the result; no kernel runs
	ConstInputs []int // inference sees the elements of these tensors
}

// A PrimitiveKind is MindSpore's PrimType. The runtime only keeps it.
type PrimitiveKind uint8

// The kinds of primitive.
const (
	UnknownPrimitive PrimitiveKind = iota
	BuiltinPrimitive
	InferPrimitive
	CustomPrimitive
	CheckPrimitive
)

// A Role is the use of one of a primitive's functions.
type Role uint8

// The roles. Check and Infer take a tuple (shape, dtype, value) for each arg:
// shape and dtype are None unless it is a tensor, and value is None for a
// tensor that is not a const input. InferValue takes only those values.
const (
	Compute    Role = iota // takes the args and returns the result, in place of a kernel
	Bprop                  // the gradient, as [BpropOf] describes
	Check                  // fails to refuse a call
	Infer                  // returns (shape, dtype), or a tuple of those, which the result must have
	InferValue             // returns the result, or None to let the kernel run

	roleLimit
)

// An Owner is another language's object that a primitive belongs to. It is pinned
// while a graph needs the primitive's functions.
type Owner interface {
	Pin()
	Unpin()
}

// NewPrimitive returns a primitive that its functions will define.
func NewPrimitive(name string) *Primitive {
	p := new(Primitive)
	p.state.Store(&primitiveState{PrimitiveInfo: PrimitiveInfo{Name: name, Kind: CustomPrimitive}})
	return p
}

// NewIdentity returns a primitive that returns its args, several as a tuple. It
// is a place in the graph for a hook.
func NewIdentity(name string) *Primitive {
	p := NewPrimitive(name)
	p.SetFunction(Compute, Func(func(_ context.Context, args ...Value) (Value, error) { return gathered(args), nil }))
	p.SetFunction(Bprop, Func(func(_ context.Context, args ...Value) (Value, error) {
		dout := args[len(args)-1]
		if len(args) == 3 {
			return ValueOf([]Value{dout}), nil
		}
		return dout, nil
	}))
	return p
}

// Primitive returns a new primitive for the op. It starts with the op's labels as attributes.
func (op *Op) Primitive() *Primitive {
	p := &Primitive{op: op}
	s := &primitiveState{PrimitiveInfo: PrimitiveInfo{Name: op.Class, Kind: BuiltinPrimitive}}
	for _, label := range op.Labels {
		s.attrs = append(s.attrs, Attr{storedName(label.Name), label.Value})
	}
	p.state.Store(s)
	return p
}

func (p *Primitive) update(change func(*primitiveState)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := *p.state.Load()
	change(&s)
	p.state.Store(&s)
}

// Op returns the generated op that p stands for, or nil.
func (p *Primitive) Op() *Op { return p.op }

// Info returns p's settings.
func (p *Primitive) Info() PrimitiveInfo {
	info := p.state.Load().PrimitiveInfo
	info.ConstInputs = slices.Clone(info.ConstInputs)
	return info
}

// Configure changes p's settings. The function must not use p.
func (p *Primitive) Configure(change func(*PrimitiveInfo)) {
	p.update(func(s *primitiveState) {
		s.ConstInputs, s.defined = slices.Clone(s.ConstInputs), nil
		change(&s.PrimitiveInfo)
	})
}

// SetFunction sets one of p's functions. Nil removes it.
func (p *Primitive) SetFunction(role Role, f Callable) {
	p.update(func(s *primitiveState) {
		if s.functions[role] = f; role == Bprop {
			if s.bprop = nil; f != nil {
				s.bprop = &gradientFunc{run: BpropOf(f)}
			}
		}
	})
}

// Function returns one of p's own functions, or nil.
func (p *Primitive) Function(role Role) Callable { return p.state.Load().functions[role] }

// HasCompute reports whether p has a compute function, or its op a kernel.
func (p *Primitive) HasCompute() bool {
	return p.Function(Compute) != nil || p.op != nil && p.op.Kernels() != noKernels
}

// Attach gives p its owner. A second one is an error.
func (p *Primitive) Attach(owner Owner) (err error) {
	p.update(func(s *primitiveState) {
		if s.owner != nil {
			err = ErrValue.Errorf("the primitive %s already belongs to an object", s.Name)
		} else {
			s.owner = owner
		}
	})
	return err
}

// Owner returns the object that p belongs to, or nil.
func (p *Primitive) Owner() Owner { return p.state.Load().owner }

func (p *Primitive) pin() *Primitive {
	if owner := p.Owner(); owner != nil {
		owner.Pin()
	}
	return p
}

func (p *Primitive) unpin() {
	if owner := p.Owner(); owner != nil {
		owner.Unpin()
	}
}

// Clone returns a primitive with p's state and no owner. A change to one does not
// reach the other. For a primitive from Python, use its clone method there.
func (p *Primitive) Clone() *Primitive {
	s, clone := *p.state.Load(), &Primitive{op: p.op}
	s.attrs, s.owner = p.Attrs(), nil
	clone.state.Store(&s)
	return clone
}

// Call runs p with its args in order. Several results are a tuple.
func (p *Primitive) Call(ctx context.Context, args ...Value) (Value, error) {
	op := p.op
	if op == nil {
		op = p.definedOp(len(args))
	}
	return op.callValue(ctx, p, args)
}
