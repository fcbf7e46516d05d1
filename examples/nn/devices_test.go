package nn_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"

	"example.com/nn"
)

// device_tests has the rest, from Python.

func onAccelerators(t *testing.T, test func(t *testing.T, device rt.Device)) {
	t.Helper()
	for _, device := range []rt.Device{rt.GPU, rt.Ascend} {
		t.Run(device.String(), func(t *testing.T) {
			if _, err := device.Count(); err != nil {
				t.Skip(err)
			}
			test(t, device)
		})
	}
}

func expectElements(t *testing.T, tensor *rt.Tensor, want ...float32) {
	t.Helper()
	if got, err := rt.ToSlice[float32](tensor); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestGoroutinesShareDevicesAndStreams(t *testing.T) {
	onAccelerators(t, func(t *testing.T, kind rt.Device) {
		var workers sync.WaitGroup
		for index := range rt.Must(kind.Count()) {
			device := kind.At(index)
			shared := rt.Must(rt.Must(rt.FromSlice([]float32{1, 2})).To(device))
			for worker := range 6 {
				workers.Go(func() {
					ctx := context.Background()
					if worker%2 == 0 {
						ctx = rt.WithStream(ctx, rt.Must(device.NewStream()))
					}
					total := rt.Must(device.Zeros(rt.Float32, 2))
					for range 100 {
						next := rt.Must(nn.Add(ctx, total, shared))
						total.Release()
						total = next
					}
					expectElements(t, total, 100, 200)
				})
			}
		}
		workers.Wait()
	})
}

func TestALoopThatNeverReleasesStaysBounded(t *testing.T) {
	onAccelerators(t, func(t *testing.T, device rt.Device) {
		most := 0
		for range 500 {
			rt.Must(device.Empty(rt.Uint8, 4<<20))
			most = max(most, rt.Must(device.MemoryStats()).Reserved)
		}
		if most > 100<<20 {
			t.Errorf("%d MiB were reserved", most>>20)
		}
	})
}

func TestOverlappingWindowsHaveAGradient(t *testing.T) {
	onAccelerators(t, func(t *testing.T, device rt.Device) {
		ctx := context.Background()
		x := rt.Must(rt.Must(device.Zeros(rt.Float32, 5)).RequireGrad())
		windows := rt.Must(x.AsStrided([]int{2, 3, 3}, []int{0, 1, 1}, 0))
		if err := rt.Must(nn.Sum(ctx, windows)).Backward(ctx); err != nil {
			t.Fatal(err)
		}
		expectElements(t, x.Grad(), 2, 4, 6, 4, 2)
	})
}

func TestCopiesBetweenAnyLayouts(t *testing.T) {
	onAccelerators(t, func(t *testing.T, device rt.Device) {
		there, back := rt.Must(device.Zeros(rt.Float32, 5)), rt.Must(rt.Zeros(rt.Float64, 4))
		odd := func(t *rt.Tensor) *rt.Tensor { return rt.Must(t.AsStrided([]int{2}, []int{2}, 1)) }
		if err := odd(there).CopyFrom(odd(rt.Must(rt.FromSlice([]int8{1, 2, 3, 4})))); err != nil {
			t.Fatal(err)
		}
		expectElements(t, there, 0, 2, 0, 4, 0)
		if err := odd(back).CopyFrom(odd(there)); err != nil {
			t.Fatal(err)
		}
		expectElements(t, rt.Must(back.Cast(rt.Float32)), 0, 2, 0, 4)
	})
}
