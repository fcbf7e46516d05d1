package runtime

import (
	"context"
	"sync/atomic"
	"unsafe"
)

// The graph is counted, like storage, so that the tensors it saves are freed
// when the last tensor that leads to them is released.

// A variable is a value whose gradient can be asked for. Its owners are the
// tensors that have it, and the nodes that took it as input.
type variable struct {
	node   *node // the step that made it, or nil for a leaf
	owners atomic.Int32
	dtype  DType
	heavy  bool // it holds on to a tensor that is not cheap
	dims   []int
	state  atomic.Pointer[variableState]

	inlineDims [2]int
}

// A node is one recorded step.
type node struct {
	sequence uint64       // later steps have higher numbers
	live     atomic.Int32 // outputs that have owners
	users    atomic.Int32 // passes that are using it, and one more until it is spent
	spent    atomic.Bool
	dtype    DType
	savedAll bool

	inputs  []input
	outputs []variable // one for each tensor among the results

	// A step of the runtime's own sends one function of its gradient to all inputs.
	builtin builtinGradient

	op        *Op
	primitive *Primitive
	gradient  *gradientFunc // nil if the op has none
	values    []Value       // the args, then the results; what no gradient needs is left out
	saved     []savedTensor // the tensors in values

	inlineInputs  [2]input
	inlineOutputs [1]variable
}

// An input is a tensor that requires grad: the item'th tensor in an arg.
type input struct {
	variable  *variable
	arg, item int
}

type savedTensor struct {
	Tensor            // it has no history, and is released if only its layout is kept
	history *variable // not owned
	version uint32
}

// savedOf returns the savedTensor that t is the start of.
func savedOf(t *Tensor) *savedTensor { return (*savedTensor)(unsafe.Pointer(t)) }

var sequence atomic.Uint64

func newNode(outputs int) *node {
	n := &node{sequence: sequence.Add(1)}
	n.inputs, n.outputs = n.inlineInputs[:0], n.inlineOutputs[:]
	if outputs != 1 {
		n.outputs = make([]variable, outputs)
	}
	n.users.Store(1)
	return n
}

// addInput reports whether the input is heavy.
func (n *node) addInput(t *Tensor, arg, item int) bool {
	if t.history == nil {
		return false
	}
	n.inputs = append(n.inputs, input{t.history.retain(), arg, item})
	return t.history.heavy
}

// describe makes v stand for t. It copies the shape, so as not to keep t's memory reachable.
func (v *variable) describe(t *Tensor) *variable {
	v.dtype, v.dims = t.dtype, append(v.inlineDims[:0], t.Shape()...)
	return v
}

func (v *variable) retain() *variable {
	if v.owners.Add(1) == 1 && v.node != nil {
		v.node.live.Add(1)
	}
	return v
}

// release lets go of v, and so perhaps of a chain of any length. It does not recurse.
func (v *variable) release() {
	var space [8]*variable
	for pending := append(space[:0], v); len(pending) > 0; {
		v, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if v.owners.Add(-1) != 0 {
			continue
		}
		if state := v.state.Load(); state != nil {
			state.clear()
		}
		if n := v.node; n != nil && n.live.Add(-1) == 0 && !n.spent.Swap(true) && n.users.Add(-1) == 0 {
			n.dropSaved()
			for _, input := range n.inputs {
				pending = append(pending, input.variable)
			}
		}
	}
}

// enter keeps n's saved tensors for a pass, unless they are gone.
func (n *node) enter() bool {
	for users := n.users.Load(); users > 0 && !n.spent.Load(); users = n.users.Load() {
		if n.users.CompareAndSwap(users, users+1) {
			return true
		}
	}
	return false
}

// leave undoes enter. With spend, no later pass can use n.
func (n *node) leave(spend bool) {
	leaving := int32(1)
	if spend && !n.spent.Swap(true) {
		leaving++
	}
	if n.users.Add(-leaving) == 0 {
		n.dropSaved()
		for _, input := range n.inputs {
			input.variable.release()
		}
	}
}

func (n *node) dropSaved() {
	for i := range n.saved {
		n.saved[i].Release()
	}
	if n.primitive != nil {
		n.primitive.unpin()
	}
	n.values, n.saved, n.primitive = nil, nil, nil
}

type noGradKey struct{}

// NoGrad returns a context in which ops record nothing for gradients.
func NoGrad(ctx context.Context) context.Context { return WithGrad(ctx, false) }

// WithGrad returns a context in which ops record for gradients, or do not.
func WithGrad(ctx context.Context, enabled bool) context.Context {
	return context.WithValue(ctx, noGradKey{}, !enabled)
}

// GradEnabled reports whether ops that are called with ctx record for gradients.
func GradEnabled(ctx context.Context) bool {
	disabled, _ := ctx.Value(noGradKey{}).(bool)
	return !disabled
}
