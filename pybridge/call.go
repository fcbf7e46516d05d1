//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"runtime"
	"strings"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/native"
)

// ops has the op of every Python Op. The GIL is its lock. Zero is no op's id.
var ops = []*rt.Op{nil}

// A short call keeps the GIL: with another busy thread, taking it back would
// cost far more than the op.
var fromPython = rt.WithYield(context.Background(), func() func() {
	state := C.opgen_release_gil()
	if state == nil {
		return nil
	}
	return func() { C.PyEval_RestoreThread(state) }
})

//export opgenFindOp
func opgenFindOp(library, name *C.char) C.int32_t {
	defer cpython.Recover()
	op, err := rt.FindOp(C.GoString(library), C.GoString(name))
	if err != nil {
		cpython.Raise(err)
		return 0
	}
	ops = append(ops, op)
	return C.int32_t(len(ops) - 1)
}

// opgenCall is the one crossing of an op call.
//
//export opgenCall
func opgenCall(call *C.OpgenOpCall) {
	defer cpython.Recover()
	opgenReleaseDropped()
	op, given := ops[call.op], unsafe.Slice(goValue(call.args), call.count)

	var argSpace [8]rt.Value
	args := argSpace[:0]
	for i := range given {
		switch v := &given[i]; v.Type {
		case C.OPGEN_TENSOR:
			args = append(args, rt.ValueOf(borrowFromPython(v)))
		case C.OPGEN_REFUSED:
			cpython.Raise(refusal(op, i, v))
			return
		default:
			args = append(args, v.Decode(borrowFromPython))
		}
	}

	var resultSpace [4]rt.Value
	results := resultSpace[:0]
	for range op.Returns {
		results = append(results, rt.Value{})
	}
	if err := op.Call(fromPython, results, args...); err != nil {
		cpython.Raise(err)
	} else if len(results) == 1 && results[0].Type() == rt.TensorType && op.Returns[0].InPlace == "" {
		*goValue(&call.result) = giveToPython(results[0].Tensor())
	} else {
		call.object = resultObject(op, results, given)
	}
}

// resultObject returns None, the one result, or a tuple. An in-place result is
// the very object that the caller passed.
func resultObject(op *rt.Op, results []rt.Value, given []native.Value) *C.PyObject {
	var arena native.Arena
	defer arena.Free()
	values := native.Alloc[native.Value](&arena, len(results)+1)
	for i, result := range results {
		if arg := op.ArgIndex(op.Returns[i].InPlace); arg >= 0 && !result.IsNone() {
			values[i] = given[arg]
			if result.Type().IsSequence() {
				values[i].Type = int32(result.Type()&^rt.TensorType | rt.AnyType)
			}
		} else {
			values[i] = arena.Encode(result, giveToPython)
		}
	}
	whole := &values[0]
	if len(results) > 1 {
		whole = &values[len(results)]
		*whole = native.Value{Type: int32(rt.TupleOf | rt.AnyType), Size: len(results), Bits: uint64(uintptr(unsafe.Pointer(&values[0])))}
	}
	return C.opgen_to_python((*C.OpgenValue)(unsafe.Pointer(whole)))
}

// refusal explains why C could not convert arg i.
func refusal(op *rt.Op, i int, v *native.Value) error {
	kind, text := rt.ErrorKind(v.Member), C.GoString((*C.char)(v.Pointer()))
	if i >= len(op.Args) {
		return rt.ErrType.Errorf("%s: takes %d args", op.Name, len(op.Args))
	}
	arg := &op.Args[i]
	if kind != rt.ErrType {
		return kind.Errorf("%s: %s %s", op.Name, arg.Name, text)
	}
	isArray := strings.HasSuffix(text, "ndarray") || strings.HasSuffix(text, "Tensor")
	if text == "opgen.Tensor" {
		text = "another package's Tensor"
	}
	if v.Size > 0 {
		text = "a sequence that holds " + text
	}
	if arg.Type.Elem() == rt.TensorType && isArray {
		text += "; convert it with " + op.Library().Name() + ".from_dlpack"
	}
	return kind.Errorf("%s: %s must be %s, not %s", op.Name, arg.Name, arg.Accepts(), text)
}

// Results are small and short-lived, so with Go's least heap of 4 MiB the
// collector would run every few milliseconds. Memory that is never touched costs
// nothing, yet counts towards its pace.
var ballast = make([]byte, 16<<20)

func init() { runtime.KeepAlive(&ballast) }
