//go:build !race

package runtime_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"
)

func residentMiB(t *testing.T) int {
	t.Helper()
	var total, resident int
	if _, err := fmt.Sscan(string(rt.Must(os.ReadFile("/proc/self/statm"))), &total, &resident); err != nil {
		t.Fatal(err)
	}
	return resident * os.Getpagesize() >> 20
}

func TestALoopThatNeverReleasesStaysBounded(t *testing.T) {
	for range 2 { // so that the collector is not paced by what earlier tests left in pools
		debug.FreeOSMemory()
	}
	op, x := binaryOp(), counting(4<<20)
	before, peak := residentMiB(t), 0
	for range 200 { // 3.2 GiB in all
		rt.Must(op.CallTensor(t.Context(), rt.ValueOf(x), rt.ValueOf(x)))
		peak = max(peak, residentMiB(t))
	}
	if peak-before > 300 {
		t.Errorf("grew by %d MiB", peak-before)
	}
}

func TestASmallCallAllocatesOnce(t *testing.T) {
	op, x, ctx := binaryOp(), rt.ValueOf(counting(4)), t.Context()
	if n := testing.AllocsPerRun(100, func() { rt.Must(op.CallTensor(ctx, x, x)).Release() }); n > 1 {
		t.Errorf("%v allocations", n)
	}
}

func TestValuesDoNotAllocate(t *testing.T) {
	ints, text, total := []int{1, 2}, "text", 0
	if n := testing.AllocsPerRun(100, func() {
		total += rt.ValueOf(ints).Len() + rt.As[int](rt.ValueOf(total+1000)) + len(rt.As[string](rt.ValueOf(text)))
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
