//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"runtime"
	"slices"
	"strconv"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/adapter"
	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/native"
)

// A callee is what a Python Op calls: an op, or one of our functions.
type callee struct {
	op       *rt.Op
	function rt.Func
	fresh    bool // no result can be one of the args
}

// callees is by id. The GIL is its lock. The first is for a primitive that is its own op.
var callees = []callee{{fresh: true}}

// A short call keeps the GIL: with another busy thread, taking it back would
// cost far more than the op.
var (
	withGrad = rt.WithGrad(rt.WithYield(context.Background(), cpython.Pause), true)
	noGrad   = rt.NoGrad(withGrad)
)

func contextFor(isNoGrad C.int) context.Context {
	if isNoGrad != 0 {
		return noGrad
	}
	return withGrad
}

// Once an op has had a kernel in Python, even a short call gives up the GIL: its
// kernel in Go might wait for a goroutine that calls that op. The exceptions are
// the ops counted here, whose own kernel is sure to be in Python. The GIL is the lock.
var inPython map[*rt.Op]int

//export opgenFindOp
func opgenFindOp(library, name *C.char) C.int32_t {
	defer cpython.Recover()
	found := callee{function: functions[C.GoString(name)]}
	if *library != 0 || found.function == nil {
		op, err := rt.FindOp(C.GoString(library), C.GoString(name))
		if err != nil {
			cpython.Raise(err)
			return 0
		}
		found = callee{op: op, fresh: !slices.ContainsFunc(op.Returns, func(r rt.Return) bool { return r.InPlace != "" })}
	}
	callees = append(callees, found)
	return C.int32_t(len(callees) - 1)
}

// opgenCall is the one crossing of an op call.
//
//export opgenCall
func opgenCall(call *C.OpgenOpCall) {
	defer cpython.Recover()
	opgenReleaseDropped()
	callee, given := &callees[call.op], unsafe.Slice(goValue(call.args), call.count)

	var space [8]rt.Value
	args := space[:0]
	for i := range given {
		switch v := &given[i]; v.Type {
		case C.OPGEN_TENSOR:
			args = append(args, rt.ValueOf(borrowFromPython(v)))
		case C.OPGEN_REFUSED:
			cpython.Raise(callee.refusal(i, v))
			return
		default:
			args = append(args, v.Decode(borrowFromPython))
		}
	}

	switch result, err := callee.call(contextFor(call.no_grad), int64(call.primitive), args); {
	case err != nil:
		cpython.Raise(err)
	case result.Type() == rt.TensorType && callee.fresh:
		*goValue(&call.result) = giveToPython(result.Tensor())
	default:
		call.object = resultObject(result, given, callee.fresh)
	}
}

func (c *callee) call(ctx context.Context, primitive int64, args []rt.Value) (rt.Value, error) {
	if inPython != nil && inPython[c.op] == 0 {
		if resume := cpython.Pause(); resume != nil {
			defer resume()
		}
	}
	switch {
	case c.function != nil:
		return c.function(ctx, slices.Clone(args)...) // the copy keeps an op's args off the heap
	case primitive == 0:
		return c.op.CallValue(ctx, args...)
	}
	p, err := adapter.Attached(primitive)
	if err != nil {
		return rt.None, err
	}
	return p.Call(ctx, args...)
}

// resultObject converts a result. A tensor that was changed in place is the very
// object that the caller passed.
func resultObject(result rt.Value, given []native.Value, fresh bool) (object *C.PyObject) {
	var passed map[*rt.Tensor]native.Value
	for i := 0; !fresh && i < len(given); i++ {
		if passed == nil {
			passed = map[*rt.Tensor]native.Value{}
		}
		given[i].Decode(func(v *native.Value) *rt.Tensor {
			passed[borrowFromPython(v)] = *v
			return nil
		})
	}
	withArena(func(arena *native.Arena) {
		object = C.opgen_to_python(encode(arena, result, func(t *rt.Tensor) native.Value {
			if same, ok := passed[t]; ok {
				return same
			}
			return giveToPython(t)
		}))
	})
	return object
}

func (c *callee) refusal(i int, v *native.Value) error {
	if c.op == nil || i >= len(c.op.Args) {
		return refusal("arg "+strconv.Itoa(i), "a tensor, number, str, dtype, None, or a tuple or list of those", v)
	}
	return refusal(c.op.Name+": "+c.op.Args[i].Name, c.op.Args[i].Accepts(), v)
}

// refusal explains why C could not convert a value.
func refusal(subject, accepted string, v *native.Value) error {
	kind, text := rt.ErrorKind(v.Member), C.GoString((*C.char)(v.Pointer()))
	switch {
	case kind != rt.ErrType:
		return kind.Errorf("%s %s", subject, text)
	case v.Size > 0:
		text = "a sequence that holds " + text
	}
	return kind.Errorf("%s must be %s, not %s", subject, accepted, text)
}

// Results are small and short-lived, so with Go's least heap of 4 MiB the
// collector would run every few milliseconds. Memory that is never touched costs
// nothing, yet counts towards its pace.
var ballast = make([]byte, 16<<20)

func init() { runtime.KeepAlive(&ballast) }
