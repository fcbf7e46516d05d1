package foreign

import (
	"context"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A device is its name, or None for the default one. A stream is a device and a handle.
var deviceFunctions = map[string]rt.Func{
	"device_name": onDevice(func(d rt.Device) (string, error) { return d.String(), nil }),
	"device_count": onDevice(func(d rt.Device) (int, error) {
		n, _ := d.Count() // using the device gives the reason
		return n, nil
	}),
	"emulate":     onDevice(func(d rt.Device) (rt.Value, error) { d.Emulate(); return rt.None, nil }),
	"synchronize": waiting(onDevice(func(d rt.Device) (rt.Value, error) { return rt.None, d.Synchronize() })),
	"empty_cache": waiting(onDevice(func(d rt.Device) (rt.Value, error) { return rt.None, d.EmptyCache() })),
	"memory_stats": onDevice(func(d rt.Device) ([]int, error) {
		stats, err := d.MemoryStats()
		return []int{stats.Allocated, stats.Peak, stats.Reserved}, err
	}),

	"new_stream": onDevice(func(d rt.Device) (int, error) { return int(rt.Must(d.NewStream()).Handle()), nil }),
	"current_stream": func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		d := deviceOf(ctx, args[0])
		rt.Must(d.DefaultStream()) // which says why a device has none
		return rt.ValueOf(int(rt.Must(d.CurrentStream(ctx)).Handle())), nil
	},
	"synchronize_stream": waiting(func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.None, Stream(ctx, args).Synchronize()
	}),
	"adopt_stream": func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.ValueOf(int(Stream(ctx, args).Handle())), nil
	},
	"wait_stream": func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.None, Stream(ctx, args).WaitStream(Stream(ctx, args[2:]))
	},
	"record": func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		event, err := Stream(ctx, args).Record()
		return rt.ObjectValue(event), err
	},
	"wait_event": func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.None, Stream(ctx, args).Wait(args[2].Object().(*rt.Event))
	},
	"has_passed": func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		passed, err := args[0].Object().(*rt.Event).HasPassed()
		return rt.ValueOf(passed), err
	},
	"synchronize_event": waiting(func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.None, args[0].Object().(*rt.Event).Synchronize()
	}),
}

func deviceOf(ctx context.Context, name rt.Value) rt.Device {
	if name.IsNone() {
		return rt.DefaultDevice(ctx)
	}
	return rt.Must(rt.ParseDevice(rt.As[string](name)))
}

// Stream returns the stream that the first two args name.
func Stream(ctx context.Context, args []rt.Value) *rt.Stream {
	return rt.Must(deviceOf(ctx, args[0]).AdoptStream(uintptr(rt.As[int](args[1]))))
}

func onDevice[T rt.Native](f func(rt.Device) (T, error)) rt.Func {
	return func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		result, err := f(deviceOf(ctx, args[0]))
		return rt.ValueOf(result), err
	}
}

// waiting lets the caller's other threads run while f waits for a device.
func waiting(f rt.Func) rt.Func {
	return func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		if resume := rt.Yield(ctx); resume != nil {
			defer resume()
		}
		return f(ctx, args...)
	}
}

// fetching is waiting for a function that waits only if its tensor is on a device.
func fetching(f rt.Func) rt.Func {
	return func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		if t := args[0].Tensor(); t.Err() == nil && t.Device() != rt.CPU {
			return waiting(f)(ctx, args...)
		}
		return f(ctx, args...)
	}
}
