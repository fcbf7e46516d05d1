//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
)

// What Go keeps in a context, a Python thread keeps in its mode; see bridge.h.

// In these, a short call keeps the GIL: with another busy thread, taking it back
// would cost far more than the op.
var contexts = func() (byMode []context.Context) {
	for _, device := range []rt.Device{rt.CPU, rt.GPU, rt.Ascend} {
		ctx := rt.WithGrad(rt.WithDevice(rt.WithYield(context.Background(), cpython.Pause), device), true)
		byMode = append(byMode, ctx, rt.NoGrad(ctx))
	}
	return byMode
}()

func contextFor(mode C.int) context.Context { return contexts[mode] }

func modeOf(ctx context.Context) (mode C.int) {
	if ctx == nil {
		return 0
	}
	if !rt.GradEnabled(ctx) {
		mode = C.OPGEN_NO_GRAD
	}
	return mode | C.int(rt.DefaultDevice(ctx))<<1
}
