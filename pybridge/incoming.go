//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"strconv"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/native"
)

// incoming has the arrays of other libraries among a call's args.
type incoming struct {
	count int
	first [2]visit
	rest  []visit
}

type visit struct {
	tensor  *rt.Tensor
	visitor *C.OpgenVisitor
}

// tensor panics if an array cannot be a tensor.
func (in *incoming) tensor(v *native.Value) *rt.Tensor {
	if v.Member != C.OPGEN_VISITOR {
		return borrowFromPython(v)
	}
	visitor := (*C.OpgenVisitor)(v.Pointer())
	t := rt.Must(native.Visit(unsafe.Pointer(&visitor.tensor), bool(visitor.read_only), native.Stream(visitor.stream)))
	if in.count < len(in.first) {
		in.first[in.count] = visit{t, visitor}
		in.count++
	} else {
		in.rest = append(in.rest, visit{t, visitor})
	}
	return t
}

// end needs the GIL.
func (in *incoming) end() {
	for _, v := range in.first[:in.count] {
		v.end()
	}
	for _, v := range in.rest {
		v.end()
	}
}

func (v visit) end() {
	written := v.tensor.EndVisit(func() func() {
		keeper := unsafe.Pointer(C.opgen_keep_visitor(v.visitor))
		return func() { cpython.Drop(keeper) }
	})
	v.visitor.written = C.bool(written)
}

// An unknown is a Python object that Go cannot take, by the name of its type.
type unknown string

func (u unknown) TypeName() string { return string(u) }

func unknownOf(refused *native.Value) unknown {
	name := C.GoString((*C.char)(refused.Pointer()))
	if refused.Size > 0 {
		name = "a sequence that holds " + name
	}
	return unknown(name)
}

const anyValue = "a tensor, number, str, dtype, None, or a tuple or list of those"

func (c *callee) refusal(i int, v *native.Value) error {
	switch {
	case c.api != nil:
		return refusal(c.name+": an arg", anyValue, v)
	case c.op == nil || i >= len(c.op.Args):
		return refusal("arg "+strconv.Itoa(i), anyValue, v)
	}
	return refusal(c.op.Name+": "+c.op.Args[i].Name, c.op.Args[i].Accepts(), v)
}

// refusal explains why C could not convert a value.
func refusal(subject, accepted string, v *native.Value) error {
	if kind := rt.ErrorKind(v.Member); kind != rt.ErrType {
		return kind.Errorf("%s %s", subject, C.GoString((*C.char)(v.Pointer())))
	}
	return rt.ErrType.Errorf("%s must be %s, not %s", subject, accepted, unknownOf(v))
}
