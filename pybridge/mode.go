//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/foreign"
)

// What Go keeps in a context, a Python thread keeps in its mode; see bridge.h.

// A place is a default device, and the streams that are set.
type place struct {
	device  rt.Device
	streams []*rt.Stream
}

func (p place) key() string {
	key := binary.AppendUvarint(nil, uint64(p.device))
	for _, s := range p.streams {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(s.Device())), uint64(s.Handle()))
	}
	return string(key)
}

// places numbers those that have been used. Streams are few, so these are too.
var places struct {
	sync.Mutex
	numbers  map[string]int
	contexts atomic.Pointer[[]context.Context] // by mode
}

func init() {
	places.numbers = map[string]int{}
	places.contexts.Store(new([]context.Context))
	place{}.number()
}

func (p place) number() int {
	places.Lock()
	defer places.Unlock()
	n, known := places.numbers[p.key()]
	if known {
		return n
	}
	// A short call keeps the GIL: with another busy thread, taking it back would cost far more than the op.
	ctx := rt.WithInterrupt(rt.WithYield(context.Background(), cpython.Pause), cpython.HandleSignals)
	for _, s := range p.streams {
		ctx = rt.WithStream(ctx, s)
	}
	ctx = rt.WithGrad(rt.WithDevice(ctx, p.device), true)
	places.contexts.Store(new(append(slices.Clip(*places.contexts.Load()), ctx, rt.NoGrad(ctx))))
	n = len(places.numbers)
	places.numbers[p.key()] = n
	return n
}

func placeOf(ctx context.Context) place { return place{rt.DefaultDevice(ctx), rt.Streams(ctx)} }

// movedPlace returns the number of the caller's place with another device, or with a device and a handle, another stream.
func movedPlace(ctx context.Context, args ...rt.Value) (_ rt.Value, err error) {
	p := placeOf(ctx)
	if len(args) > 1 {
		p = placeOf(rt.WithStream(ctx, foreign.Stream(ctx, args)))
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
	if p := placeOf(ctx); p.device != rt.CPU || p.streams != nil {
		mode |= C.int(p.number()) << 1
	}
	return mode
}
