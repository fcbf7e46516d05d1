package native

// #include "native.h"
import "C"

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/foreign"
)

// A reply owns the outcome of an op that C has called, until C releases it.
type reply struct {
	arena   Arena
	pinner  runtime.Pinner
	tensors []crossing
}

// replied has all that C owns, by address. So a pointer that is not ours is an error, not a crash.
var replied = struct {
	sync.Mutex
	idle    []*reply // a new one would cost a malloc, and a finalizer for its pinner
	replies map[*C.OpgenReply]*reply
	tensors map[unsafe.Pointer]*rt.Tensor
}{replies: map[*C.OpgenReply]*reply{}, tensors: map[unsafe.Pointer]*rt.Tensor{}}

const mostIdleReplies = 64

func newReply() (r *reply) {
	replied.Lock()
	defer replied.Unlock()
	if n := len(replied.idle); n > 0 {
		r, replied.idle = replied.idle[n-1], replied.idle[:n-1]
		return r
	}
	return new(reply)
}

func repliedTensor(raw unsafe.Pointer) *rt.Tensor {
	replied.Lock()
	defer replied.Unlock()
	return replied.tensors[raw]
}

//export opgenCallOp
func opgenCallOp(handle C.uintptr_t, library, name *C.char, args unsafe.Pointer, count C.size_t, noGrad C.int) *C.OpgenReply {
	var f *frame
	ctx := context.Background()
	if handle != 0 {
		f = frameOf(handle)
		ctx = f.ctx
	}
	if noGrad != 0 {
		ctx = rt.NoGrad(ctx)
	}
	r := newReply()
	raw := &Alloc[C.OpgenReply](&r.arena, 1)[0]
	result, err := f.callOp(ctx, C.GoString(library), C.GoString(name), unsafe.Slice((*Value)(args), count))
	if err != nil {
		raw.error, result = C.int32_t(rt.KindOf(err)), rt.ValueOf(err.Error())
	}
	*(*Value)(unsafe.Pointer(&raw.value)) = r.arena.Encode(result, func(t *rt.Tensor) Value {
		v := show(t, &r.arena, &r.pinner)
		r.tensors = append(r.tensors, crossing{(*C.OpgenTensor)(v.Pointer()), t})
		return v
	})

	replied.Lock()
	defer replied.Unlock()
	replied.replies[raw] = r
	for _, c := range r.tensors {
		replied.tensors[unsafe.Pointer(c.raw)] = c.tensor
	}
	return raw
}

// callOp returns a result whose tensors the caller owns. The frame is nil for a program.
func (f *frame) callOp(ctx context.Context, library, name string, given []Value) (result rt.Value, err error) {
	defer rt.Recover(&err)
	var op *rt.Op
	var function rt.Func
	if library == "" {
		function = foreign.Function(name)
	}
	if function == nil {
		if op, err = rt.FindOp(library, name); err != nil {
			return result, err
		}
		function = op.CallValue
	}

	var passed []*rt.Tensor
	args := make([]rt.Value, len(given))
	for i, v := range given {
		if rt.Type(v.Type) == rt.StringType && v.Size < 0 {
			args[i] = rt.Must(enumMember(op, i, int(v.Member)))
			continue
		}
		args[i] = v.Decode(func(v *Value) *rt.Tensor {
			t := f.find(v)
			if t == nil {
				panic(rt.ErrValue.Errorf("%s: arg %d has a tensor that came from no op, or that was lent to another kernel", name, i))
			}
			passed = append(passed, t)
			return t
		})
	}
	if result, err = function(ctx, args...); err != nil {
		return result, err
	}
	return result.MapTensors(func(t *rt.Tensor) (*rt.Tensor, error) {
		if err := f.use(t, true); err != nil {
			return nil, err
		}
		if slices.Contains(passed, t) { // it was changed in place
			return t.Alias()
		}
		return t, nil
	})
}

func enumMember(op *rt.Op, arg, member int) (rt.Value, error) {
	if op == nil || arg >= len(op.Args) || uint(member) >= uint(len(op.Args[arg].Values)) {
		return rt.None, rt.ErrValue.Errorf("arg %d has no value numbered %d: pass a string", arg, member)
	}
	return rt.ValueOf(op.Args[arg].Values[member]), nil
}

//export opgenRelease
func opgenRelease(raw *C.OpgenReply) {
	replied.Lock()
	r := replied.replies[raw]
	delete(replied.replies, raw)
	for _, c := range r.tensors {
		delete(replied.tensors, unsafe.Pointer(c.raw))
	}
	replied.Unlock()

	r.pinner.Unpin()
	r.arena.Reset()
	for _, c := range r.tensors {
		c.tensor.Release()
	}
	r.tensors = emptied(r.tensors)

	replied.Lock()
	defer replied.Unlock()
	if len(replied.idle) < mostIdleReplies {
		replied.idle = append(replied.idle, r)
	} else {
		r.arena.Free()
	}
}
