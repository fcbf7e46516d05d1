package runtime_test

import (
	"errors"
	"math"
	goruntime "runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	rt "github.com/goopgen/go-opgen/runtime"
)

func counting(dims ...int) *rt.Tensor {
	t := rt.Must(rt.Empty(rt.Float32, dims...))
	for i := range t.Len() {
		rt.Data[float32](t)[i] = float32(i)
	}
	return t
}

func expectElements[T rt.Element](t *testing.T, tensor *rt.Tensor, want ...T) {
	t.Helper()
	if got, err := rt.ToSlice[T](tensor); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestViews(t *testing.T) {
	base := counting(2, 3)
	for name, c := range map[string]struct {
		dims, strides []int
		offset        int
		want          []float32
	}{
		"transposed": {[]int{3, 2}, []int{1, 3}, 0, []float32{0, 3, 1, 4, 2, 5}},
		"reversed":   {[]int{2, 3}, []int{-3, -1}, 5, []float32{5, 4, 3, 2, 1, 0}},
		"repeated":   {[]int{2, 1, 2}, []int{0, 99, 2}, 1, []float32{1, 3, 1, 3}},
		"rank 0":     {nil, nil, 4, []float32{4}},
		"empty":      {[]int{0, 9}, []int{50, 50}, 70, nil},
	} {
		t.Run(name, func(t *testing.T) {
			view := rt.Must(base.AsStrided(c.dims, c.strides, c.offset))
			expectElements(t, view, c.want...)
			data, origin := rt.StridedData[float32](view)
			for i, offset := range view.Offsets() {
				if data[origin+offset] != c.want[i] {
					t.Errorf("element %d is %v", i, data[origin+offset])
				}
			}
		})
	}
}

func TestBadLayoutsAreErrors(t *testing.T) {
	base := counting(6)
	second := func(_ *rt.Tensor, err error) error { return err }
	for name, c := range map[string]struct {
		err  error
		kind rt.ErrorKind
	}{
		"past the end":     {second(base.AsStrided([]int{4}, []int{2}, 0)), rt.ErrValue},
		"before the start": {second(base.AsStrided([]int{2}, []int{-1}, 0)), rt.ErrValue},
		"huge stride":      {second(base.AsStrided([]int{3}, []int{math.MinInt}, 0)), rt.ErrValue},
		"huge offset":      {second(base.AsStrided([]int{1}, nil, math.MaxInt)), rt.ErrValue},
		"negative size":    {second(rt.Empty(rt.Int8, -1)), rt.ErrValue},
		"overflow":         {second(rt.Empty(rt.Int8, 1<<32, 1<<32)), rt.ErrOutOfMemory},
		"beyond memory":    {second(rt.Empty(rt.Float64, 1<<43)), rt.ErrOutOfMemory},
		"no element type":  {second(rt.Empty(0)), rt.ErrType},
		"too many axes":    {second(rt.Empty(rt.Int8, make([]int, 65)...)), rt.ErrValue},
		"too few elements": {second(rt.FromSlice([]int8{1}, 2)), rt.ErrValue},
		"zero Tensor":      {second(new(rt.Tensor).Clone()), rt.ErrValue},
	} {
		if !errors.Is(c.err, c.kind) {
			t.Errorf("%s: got %v, want %v", name, c.err, c.kind)
		}
	}
}

func TestCastBetweenAllTypes(t *testing.T) {
	source := rt.Must(rt.Must(rt.FromSlice(slices.Repeat([]int8{0, 9, 1, 9, 100, 9}, 100))).AsStrided([]int{300}, []int{2}, 0))
	for from := rt.Bool; from.Valid(); from++ {
		for to := rt.Bool; to.Valid(); to++ {
			want := []float64{0, 1, 100}
			if from == rt.Bool || to == rt.Bool {
				want[2] = 1
			}
			got := rt.Must(rt.Must(rt.Must(source.Cast(from)).Cast(to)).Cast(rt.Float64))
			if diff := cmp.Diff(slices.Repeat(want, 100), rt.Data[float64](got)); diff != "" {
				t.Errorf("%v to %v: %s", from, to, diff)
			}
		}
	}
}

func TestCopyBetweenOverlappingViews(t *testing.T) {
	base := counting(4)
	if err := base.CopyFrom(rt.Must(base.AsStrided([]int{4}, []int{-1}, 3))); err != nil {
		t.Fatal(err)
	}
	expectElements[float32](t, base, 3, 2, 1, 0)
}

func TestReleaseIsIdempotentAndSparesOtherOwners(t *testing.T) {
	first := counting(1 << 14)
	second := rt.Must(first.AsStrided([]int{2}, nil, 5))
	first.Release()
	first.Release()
	(*rt.Tensor)(nil).Release()
	rt.Must(rt.Zeros(rt.Float32, 1<<14)) // would reuse the buffer
	expectElements[float32](t, second, 5, 6)
	if _, err := rt.ToSlice[float32](first); !errors.Is(err, rt.ErrReleased) {
		t.Errorf("got %v, want ErrReleased", err)
	}
}

func TestReleasedBuffersAreReusedAndCleared(t *testing.T) {
	first := counting(1 << 15)
	address := first.Pointer()
	first.Release()
	second := rt.Must(rt.Zeros(rt.Float32, 1<<15))
	if second.Pointer() != address || slices.Max(rt.Data[float32](second)) != 0 {
		t.Errorf("got another buffer, or one that is not zero")
	}
}

func TestBorrowedMemoryGoesBackOnce(t *testing.T) {
	var frees atomic.Int32
	borrow := func() *rt.Tensor {
		return rt.Must(rt.Borrow(rt.Memory{Data: unsafe.Pointer(new(int64)), DType: rt.Int64, Free: func() { frees.Add(1) }}))
	}
	released := borrow()
	alias := rt.Must(released.Alias())
	if released.Release(); frees.Load() != 0 {
		t.Fatal("freed while an alias owns it")
	}
	if alias.Release(); frees.Load() != 1 {
		t.Fatal("not freed with the last owner")
	}
	borrow() // never released
	for deadline := time.Now().Add(10 * time.Second); frees.Load() < 2 && time.Now().Before(deadline); {
		goruntime.GC()
	}
	if goruntime.GC(); frees.Load() != 2 {
		t.Errorf("freed %d times, want 2", frees.Load())
	}
}
