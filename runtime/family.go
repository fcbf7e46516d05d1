package runtime

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A base, with its views and aliases, is a family: a recorded write to one changes
// the history of all. The writer updates its own and the base's, and counts the
// write. Any other member sees the count when it is next used, and catches up.
type family struct {
	base    *Tensor       // nil for the base itself
	members atomic.Int32  // of a base: the others that are not released, less one once it is
	writes  atomic.Uint32 // of a base: recorded writes; of a member: those that it has seen
}

// rewriting guards the histories of all families. It is taken only after a recorded write.
var rewriting sync.Mutex

// link makes a new t a member of relative's family, and returns it.
func (t *Tensor) link(relative *Tensor) *Tensor {
	if relative.lent { // its node is reused, so nothing may point into it
		return t
	}
	t.base, t.opaque = relative.root(), relative.opaque
	t.base.members.Add(1)
	t.writes.Store(t.base.writes.Load())
	return t
}

func (t *Tensor) root() *Tensor {
	if t.base != nil {
		return t.base
	}
	return t
}

// unlink makes t a base of its own.
func (t *Tensor) unlink() {
	if base := t.base; base != nil {
		t.base, t.opaque = nil, false
		base.leaveFamily()
	}
}

// leaveFamily drops t's history, unless t is a base whose members still need it.
func (t *Tensor) leaveFamily() {
	if t.members.Load() > 0 && t.members.Add(-1) >= 0 {
		return
	}
	if t.variable() != nil {
		t.setHistory(nil)
	}
	t.unlink()
}

// setHistory takes v over.
func (t *Tensor) setHistory(v *variable) {
	old := t.variable()
	t.history, t.frozen = v, nil
	if old != nil {
		old.release()
	}
}

// current returns t's history, or nil.
func (t *Tensor) current() *variable {
	if t.base != nil {
		t.catchUp()
	}
	return t.history
}

func (t *Tensor) catchUp() {
	base := t.base
	if t.writes.Load() == base.writes.Load() {
		return
	}
	rewriting.Lock()
	defer rewriting.Unlock()
	switch {
	case t.writes.Load() == base.writes.Load():
	case t.opaque:
		t.setHistory(builtinStep(t, noGradient("an op returned the memory of its input, which has since been changed in place: clone one of the two"), base.history))
	case t.sameElements(base):
		t.setHistory(base.history.retain())
	default:
		t.setHistory(builtinStep(t, viewGradient(placementOf(base), placementOf(t)), base.history))
	}
	t.writes.Store(base.writes.Load())
}

func (t *Tensor) sameElements(u *Tensor) bool {
	return t.data == u.data && slices.Equal(t.dims, u.dims)
}

// rewrite makes v, which it takes over, the history of a tensor that has been written in place.
func (t *Tensor) rewrite(v *variable) {
	rewriting.Lock()
	defer rewriting.Unlock()
	switch base := t.base; {
	case base == nil:
	case t.sameElements(base):
		base.setHistory(v.retain())
	default: // the base is what it was outside t, plus what t now is
		whole, part := placementOf(base), placementOf(t)
		inside := builtinStep(base, transfer{from: whole, to: part}.apply, v)
		defer inside.release()
		var outside *variable
		if base.history != nil {
			outside = builtinStep(base, transfer{from: whole, to: whole, hole: &part}.apply, base.history)
			defer outside.release()
		}
		base.setHistory(builtinStep(base, passThrough, inside, outside))
	}
	t.setHistory(v)
	t.writes.Store(t.root().writes.Add(1))
}
