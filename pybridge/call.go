//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"runtime"
	"slices"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/adapter"
	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/foreign"
	"github.com/goopgen/go-opgen/runtime/native"
)

// A callee is what a Python Op calls: an op, one of the runtime's functions, or an API.
type callee struct {
	op       *rt.Op
	function rt.Func
	api      *rt.API
	way      C.int // into the API
	name     string
	picked   pick // by the API's last call that had one
}

// callees is by id. The GIL is its lock. The first is for a primitive that is its own op.
var callees = []*callee{{}}

// Once an op has had a kernel in Python, even a short call gives up the GIL: its
// kernel in Go might wait for a goroutine that calls that op. The exceptions are
// the ops counted here, whose own kernel is sure to be in Python. The GIL is the lock.
var inPython map[*rt.Op]int

// pauseFor returns what takes the GIL back, or nil.
func pauseFor(op *rt.Op) (resume func()) {
	if inPython == nil || inPython[op] > 0 {
		return nil
	}
	return cpython.Pause()
}

// ownFunctions are called as those of package foreign are.
var ownFunctions = map[string]rt.Func{
	"place": movedPlace,
	"load_kernels": func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.None, native.Load(rt.Must(rt.FindLibrary(rt.As[string](args[0]))), rt.As[string](args[1]))
	},
}

//export opgenFindOp
func opgenFindOp(library, name *C.char, way C.int) C.int32_t {
	defer cpython.Recover()
	found := &callee{way: way, name: C.GoString(name)}
	if *library == 0 {
		if found.function = ownFunctions[found.name]; found.function == nil {
			found.function = foreign.Function(found.name)
		}
	}
	if way != 0 {
		found.api = rt.Must(rt.Must(rt.FindLibrary(C.GoString(library))).API(found.name))
	} else if found.function == nil {
		found.op = rt.Must(rt.FindOp(C.GoString(library), found.name))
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
	given := unsafe.Slice(goValue(call.args), call.count)
	var space [8]rt.Value
	args := space[:min(len(given), len(space))]
	if len(given) > len(space) {
		args = make([]rt.Value, len(given))
	}

	var in incoming
	defer in.end()
	switch result, err := callees[call.op].call(call, &in, given, args); {
	case err != nil:
		cpython.Raise(err)
	case call.object != nil:
	case result.Type() == rt.TensorType:
		*goValue(&call.result) = resultTensor(result.Tensor(), given, args)
	default:
		withArena(func(arena *native.Arena) {
			call.object = C.opgen_to_python(encode(arena, result, func(t *rt.Tensor) native.Value { return resultTensor(t, given, args) }))
		})
	}
}

// call converts what was given into args, and runs c on those.
func (c *callee) call(call *C.OpgenOpCall, in *incoming, given []native.Value, args []rt.Value) (rt.Value, error) {
	for i := range given {
		switch v := &given[i]; {
		case v.Type == C.OPGEN_TENSOR && v.Member == 0:
			args[i] = borrowFromPython(v).Value()
		case v.Type == C.OPGEN_TENSOR:
			args[i] = in.tensor(v).Value()
		case v.Type != C.OPGEN_REFUSED:
			args[i] = v.Decode(in.tensor)
		case c.api != nil && rt.ErrorKind(v.Member) == rt.ErrType:
			args[i] = rt.ObjectValue(unknownOf(v)) // a fallback may take it
		default:
			return rt.None, c.refusal(i, v)
		}
	}
	ctx := contextFor(call.mode)
	op := c.op
	if c.api != nil {
		types := typesOf(args)
		if op = c.picked.op; op == nil || types != c.picked.types || call.keyword_count > 0 {
			return c.callAPI(ctx, call, args, types)
		}
		call.falls_back = 0
	}
	if resume := pauseFor(op); resume != nil {
		defer resume()
	}
	switch {
	case c.function != nil:
		return c.function(ctx, slices.Clone(args)...) // the copy keeps an op's args off the heap
	case call.primitive == 0:
		return op.CallValue(ctx, args...)
	}
	p, err := adapter.Attached(int64(call.primitive))
	if err != nil {
		return rt.None, err
	}
	return p.Call(ctx, args...)
}

// resultTensor hands t to Python. If it was changed in place, it is the very object that the caller passed.
func resultTensor(t *rt.Tensor, given []native.Value, args []rt.Value) native.Value {
	for i, arg := range args {
		if arg.Tensor() == t {
			return given[i]
		}
		if arg.Type().IsSequence() {
			if same := findItem(t, &given[i], arg); same != nil {
				return *same
			}
		}
	}
	return giveToPython(t)
}

func findItem(t *rt.Tensor, given *native.Value, arg rt.Value) *native.Value {
	if arg.Tensor() == t {
		return given
	}
	for i := 0; arg.Type().Elem() == rt.AnyType && i < arg.Len(); i++ {
		if same := findItem(t, &given.Items()[i], arg.Index(i)); same != nil {
			return same
		}
	}
	return nil
}

// Results are small and short-lived, so with Go's least heap of 4 MiB the
// collector would run every few milliseconds. Memory that is never touched costs
// nothing, yet counts towards its pace.
var ballast = make([]byte, 16<<20)

func init() { runtime.KeepAlive(&ballast) }
