//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/foreign"
)

// What Go keeps in a context, a Python thread keeps in its mode; see bridge.h.

// A place is a default device, and perhaps a stream.
type place struct {
	device rt.Device
	stream *rt.Stream
}

// places numbers those that have been used. Streams are few, so these are too.
var places struct {
	sync.Mutex
	numbers  map[place]int
	contexts atomic.Pointer[[]context.Context] // by mode
}

func init() {
	places.numbers = map[place]int{}
	places.contexts.Store(new([]context.Context))
	place{}.number()
}

func (p place) number() int {
	places.Lock()
	defer places.Unlock()
	n, known := places.numbers[p]
	if known {
		return n
	}
	// A short call keeps the GIL: with another busy thread, taking it back would cost far more than the op.
	ctx := rt.WithYield(context.Background(), cpython.Pause)
	if p.stream != nil {
		ctx = rt.WithStream(ctx, p.stream)
	}
	ctx = rt.WithGrad(rt.WithDevice(ctx, p.device), true)
	places.contexts.Store(new(append(slices.Clip(*places.contexts.Load()), ctx, rt.NoGrad(ctx))))
	n = len(places.numbers)
	places.numbers[p] = n
	return n
}

func placeOf(ctx context.Context) place { return place{rt.DefaultDevice(ctx), rt.StreamOf(ctx)} }

// movedPlace returns the number of the caller's place with another device, or with a device and a handle, another stream.
func movedPlace(ctx context.Context, args ...rt.Value) (_ rt.Value, err error) {
	p := placeOf(ctx)
	if len(args) > 1 {
		p.stream = foreign.Stream(ctx, args)
	} else if p.device, err = rt.ParseDevice(rt.As[string](args[0])); err != nil {
		return rt.None, err
	}
	return rt.ValueOf(p.number()), nil
}

func contextFor(mode C.int) context.Context { return (*places.contexts.Load())[mode] }

func modeOf(ctx context.Context) (mode C.int) {
	if ctx == nil {
		return 0
	}
	if !rt.GradEnabled(ctx) {
		mode = C.OPGEN_NO_GRAD
	}
	if p := placeOf(ctx); p != (place{}) {
		mode |= C.int(p.number()) << 1
	}
	return mode
}
