//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"slices"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A pick is an op that takes positional args of some types as they are. Unless they are
// sequences, only the types decide the overload, so a like call need not look for it.
type pick struct {
	types uint64
	op    *rt.Op
}

// typesOf packs the types of the args, or returns zero if more than those could matter.
func typesOf(args []rt.Value) uint64 {
	types := uint64(1)
	for i := range args {
		t := args[i].Type()
		if t > rt.TensorType || i >= 15 {
			return 0
		}
		types = types<<4 | uint64(t)
	}
	return types
}

// callAPI runs the overload that takes the args, or else sets call.object.
func (c *callee) callAPI(ctx context.Context, call *C.OpgenOpCall, given []rt.Value, types uint64) (rt.Value, error) {
	// Or "array += tensor" would bind the name to a new tensor, and leave the array as it was.
	if c.way == C.OPGEN_AS_REFLECTED && given[0].Type() == rt.TensorType {
		call.object, call.falls_back = C.opgen_not_implemented(), 0
		return rt.None, nil
	}
	var request rt.Request
	request.Method, request.Args = c.way != C.OPGEN_AS_FUNCTION, given
	if call.keyword_count > 0 {
		var space [4]rt.Attr
		positional := len(given) - int(call.keyword_count)
		request.Args, request.Keywords = given[:positional], space[:0]
		names := unsafe.Slice(goValue(call.args), call.count+call.keyword_count)[call.count:]
		for i := range names {
			request.Keywords = append(request.Keywords, rt.Attr{Name: names[i].Text(), Value: given[positional+i]})
		}
	}
	mayFallBack := call.falls_back != 0
	call.falls_back = 0

	var space [8]rt.Value
	overload, args, err := c.api.Match(&request, space[:0])
	switch {
	case err != nil && c.declines(given):
		call.object = C.opgen_not_implemented()
		return rt.None, nil
	case err != nil:
		return rt.None, err
	case mayFallBack && overload.FallsBack(ctx, args):
		call.falls_back = 1
		return rt.ValueOf(overload.Fallback), nil
	}
	if i := slices.IndexFunc(args, isUnknown); i >= 0 && !overload.FallsBack(ctx, args) {
		return rt.None, rt.ErrType.Errorf("%s: %s must be %s, not %v", c.name, overload.Op.Args[i].Name, anyValue, args[i])
	}
	if types != 0 && call.keyword_count == 0 && overload.TakesAsIs(given, args) {
		c.picked = pick{types, overload.Op}
	}
	if resume := pauseFor(overload.Op); resume != nil {
		defer resume()
	}
	return c.api.Run(ctx, overload, args)
}

// declines reports whether an operator with no overload for its operands leaves
// them to the other one's class, or to identity.
func (c *callee) declines(operands []rt.Value) bool {
	return c.way >= C.OPGEN_AS_OPERATOR && (c.name == "__eq__" || c.name == "__ne__" || slices.ContainsFunc(operands, isUnknown))
}

func isUnknown(v rt.Value) bool {
	_, ok := v.Object().(unknown)
	return ok
}
