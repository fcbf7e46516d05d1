package runtime

import (
	"sync"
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
	device Device
	heavy  bool // it holds on to a large tensor
	dims   []int
	state  atomic.Pointer[variableState]

	inlineDims [2]int
}

// A node is one recorded step. It lives while some output has an owner, and is
// then reused: allocating it would cost more than a small op.
type node struct {
	sequence uint64       // later steps have higher numbers
	live     atomic.Int32 // outputs that have owners, if there are several
	readers  atomic.Int32 // passes that are using the saved tensors, plus spentBit
	dtype    DType
	savedAll bool

	inputs  []input
	outputs []variable // one for each tensor among the results

	// A step of the runtime's own sends one function of its gradient to all inputs.
	builtin builtinGradient

	op           *Op
	primitive    *Primitive
	attrsVersion uint32        // the primitive's, at the call
	gradient     *gradientFunc // nil if the op has none
	values       []Value       // the args, then the results; what no gradient needs is left out
	saved        []savedTensor // the tensors in values

	inlineInputs  [2]input
	inlineOutputs [1]variable
	inlineValues  [3]Value
	inlineSaved   [2]savedTensor
}

// spentBit is set in readers once a pass has used the node and not retained it.
const spentBit = 1 << 30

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

var (
	sequence atomic.Uint64
	nodes    = sync.Pool{New: func() any { return new(node) }}
)

func newNode(outputs int) *node {
	n := nodes.Get().(*node)
	n.sequence, n.inputs, n.outputs = sequence.Add(1), n.inlineInputs[:0], n.inlineOutputs[:]
	if outputs != 1 {
		n.outputs = make([]variable, outputs)
	}
	return n
}

// addInput reports whether the input is heavy.
func (n *node) addInput(v *variable, arg, item int) bool {
	if v == nil {
		return false
	}
	n.inputs = append(n.inputs, input{v.retain(), arg, item})
	return v.heavy
}

// describe makes v stand for t. It copies the shape, so as not to keep t's memory reachable.
func (v *variable) describe(t *Tensor) *variable {
	v.dtype, v.device, v.dims = t.dtype, t.Device(), append(v.inlineDims[:0], t.Shape()...)
	return v
}

func (v *variable) retain() *variable {
	if v.owners.Add(1) == 1 && v.node != nil && len(v.node.outputs) > 1 {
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
		if n := v.node; n != nil && (len(n.outputs) == 1 || n.live.Add(-1) == 0) {
			n.dropSaved()
			for _, input := range n.inputs {
				pending = append(pending, input.variable)
			}
			*n = node{}
			nodes.Put(n)
		}
	}
}

// enter keeps n's saved tensors for a pass, unless they are gone.
func (n *node) enter() bool {
	for readers := n.readers.Load(); readers&spentBit == 0; readers = n.readers.Load() {
		if n.readers.CompareAndSwap(readers, readers+1) {
			return true
		}
	}
	return false
}

// leave undoes enter. With spend, no later pass can use n.
func (n *node) leave(spend bool) {
	for {
		readers := n.readers.Load()
		after := readers - 1
		if spend {
			after |= spentBit
		}
		if n.readers.CompareAndSwap(readers, after) {
			if after == spentBit {
				n.dropSaved()
			}
			return
		}
	}
}

func (n *node) dropSaved() {
	for i := range n.saved {
		if s := &n.saved[i]; s.storage != &layoutOnly {
			s.storage.release()
			s.storage, s.data = &layoutOnly, nil // so that the collector can have the memory
		}
	}
	if n.primitive != nil {
		n.primitive.unpin()
	}
	n.values, n.saved, n.primitive = nil, nil, nil
}
