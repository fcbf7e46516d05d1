package runtime_test

import (
	"errors"
	"strings"
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/shape"
)

func define(op *rt.Op) *rt.Op {
	op.Name, op.Class = "op", "Op"
	rt.NewLibrary("test").Define(op)
	return op
}

func operand(name string) rt.Arg {
	return rt.Arg{Name: name, Type: rt.TensorType, Casts: []rt.Type{rt.NumberType}, Shape: shape.List(shape.Broadcast("dims"))}
}

// binaryOp promotes and broadcasts. On float32 it adds; otherwise it copies b.
func binaryOp() *rt.Op {
	op := define(&rt.Op{
		Key: "a", Groups: [][]string{{"a", "b"}}, Args: []rt.Arg{operand("a"), operand("b")},
		Returns: []rt.Return{{Name: "out", Type: rt.TensorType, Shape: shape.List(shape.Broadcast("dims"))}},
	})
	op.Register(rt.CPU, func(c *rt.Call) error { return c.Out(0).CopyFrom(c.Tensor(1)) })
	op.Register(rt.CPU, func(c *rt.Call) error {
		a, b, out := rt.Data[float32](c.Tensor(0)), rt.Data[float32](c.Tensor(1)), rt.Data[float32](c.Out(0))
		for i := range out {
			out[i] = a[i] + b[i]
		}
		return nil
	}, rt.Float32)
	return op
}

func expectError(t *testing.T, err error, kind rt.ErrorKind, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v; want %q, of kind %q", err, text, kind)
	}
}

func TestKernelsGetBroadcastContiguousInputs(t *testing.T) {
	column := rt.Must(counting(4).AsStrided([]int{2, 1}, []int{-3, 1}, 3))
	sum := rt.Must(binaryOp().CallTensor(t.Context(), rt.ValueOf(column), rt.ValueOf(counting(3))))
	expectElements[float32](t, sum, 3, 4, 5, 0, 1, 2)
}

func TestPromotion(t *testing.T) {
	of := func(dtype rt.DType) rt.Value { return rt.ValueOf(rt.Must(rt.Zeros(dtype))) }
	op := binaryOp()
	for _, c := range []struct {
		a, b rt.Value
		want rt.DType // zero for a type error
	}{
		{of(rt.Bool), of(rt.Uint32), rt.Uint32},
		{of(rt.Int8), of(rt.Int64), rt.Int64},
		{of(rt.Uint8), of(rt.Int8), rt.Int16},
		{of(rt.Uint8), of(rt.Int32), rt.Int32},
		{of(rt.Uint8), of(rt.Uint16), 0},
		{of(rt.Uint16), of(rt.Int64), 0},
		{of(rt.Uint16), of(rt.Float32), 0},
		{of(rt.Uint64), of(rt.Complex128), 0},
		{of(rt.Uint8), of(rt.Float16), rt.Float16},
		{of(rt.Int64), of(rt.Float16), rt.Float16},
		{of(rt.Float16), of(rt.BFloat16), rt.Float32},
		{of(rt.Float32), of(rt.Complex64), rt.Complex64},
		{of(rt.Float64), of(rt.Complex64), rt.Complex128},
		{of(rt.Int8), rt.ValueOf(1), rt.Int8},
		{of(rt.Float16), rt.ValueOf(1.5), rt.Float16},
		{of(rt.Bool), rt.ValueOf(1), rt.Int64},
		{of(rt.Int64), rt.ValueOf(1.5), rt.Float32},
		{of(rt.Uint32), rt.ValueOf(1), 0},
		{of(rt.Uint32), rt.ValueOf(true), rt.Uint32},
		{rt.ValueOf(1), rt.ValueOf(true), rt.Int64},
	} {
		for _, args := range [][]rt.Value{{c.a, c.b}, {c.b, c.a}} {
			out, err := op.CallTensor(t.Context(), args...)
			if c.want == 0 && !errors.Is(err, rt.ErrType) || c.want != 0 && (err != nil || out.DType() != c.want) {
				t.Errorf("%v: got %v, %v; want %v", args, out, err, c.want)
			}
		}
	}
}

func TestNumbersAreNeverWrappedOrRoundedEarly(t *testing.T) {
	op := binaryOp()
	call := func(dtype rt.DType, number rt.Value) (*rt.Tensor, error) {
		return op.CallTensor(t.Context(), rt.ValueOf(rt.Must(rt.Zeros(dtype))), number)
	}
	expectElements(t, rt.Must(call(rt.Float64, rt.ValueOf(0.1))), 0.1)
	expectElements[int64](t, rt.Must(call(rt.Int64, rt.ValueOf(1<<62+1))), 1<<62+1)
	for dtype, number := range map[rt.DType]rt.Value{rt.Int8: rt.ValueOf(128), rt.Uint8: rt.ValueOf(-1), rt.Float16: rt.ValueOf(1e5)} {
		_, err := call(dtype, number)
		expectError(t, err, rt.ErrOverflow, "does not fit "+dtype.String())
	}
}

func TestCastsAndHandlers(t *testing.T) {
	ints := rt.TupleOf | rt.IntType
	numbers := []rt.Type{rt.IntType, rt.FloatType, rt.ListOf | rt.IntType, rt.TensorType}
	for _, c := range []struct {
		arg   rt.Arg
		given rt.Value
		want  string
	}{
		{rt.Arg{Type: ints, Casts: numbers}, rt.ValueOf(3), "(3)"},
		{rt.Arg{Type: ints, Casts: numbers}, rt.ValueOf([]int{1, 2}).AsList(), "(1, 2)"},
		{rt.Arg{Type: ints, Casts: numbers}, rt.ValueOf(counting(2)), "op: x must be an int32 or int64 tensor of rank 0 or 1, not a float32 tensor of shape (2,)"},
		{rt.Arg{Type: ints, Casts: numbers, Handler: rt.Pair}, rt.ValueOf(2.0), "(2, 2)"},
		{rt.Arg{Type: ints, Casts: numbers, Handler: rt.Pair}, rt.ValueOf(2.5), "op: x is 2.5, which is not an int"},
		{rt.Arg{Type: ints, Handler: rt.Pair}, rt.ValueOf([]int{1, 2, 3, 4}), "(1, 2, 3, 4)"},
		{rt.Arg{Type: ints, Handler: rt.LastPair}, rt.ValueOf([]int{1, 2, 3, 4}), "(3, 4)"},
		{rt.Arg{Type: ints, Casts: numbers, Handler: rt.LastPair, Default: rt.ValueOf(1)}, rt.ValueOf([]int(nil)), "(1, 1)"},
		{rt.Arg{Type: ints}, rt.ValueOf([]int(nil)), "()"},
		{rt.Arg{Type: ints}, rt.ValueOf([]int{1}).AsList(), "op: x must be tuple[int], not list[int]"},
		{rt.Arg{Type: rt.FloatType}, rt.ValueOf(1), "op: x must be float, not int"},
		{rt.Arg{Type: rt.FloatType, Casts: numbers}, rt.ValueOf(rt.FromScalar[int8](4)), "4"},
		{rt.Arg{Type: rt.IntType, Casts: numbers}, rt.ValueOf(counting(2)), "op: x must be int, but a float32 tensor of shape (2,) is not one real number"},
		{rt.Arg{Type: rt.TensorType, Casts: []rt.Type{ints}}, rt.ValueOf([]int{4, 5}), "int64 tensor of shape (2,)"},
		{rt.Arg{Type: rt.TensorType, Casts: numbers, Elements: []rt.DType{rt.Int32}}, rt.ValueOf(4), "int32 tensor of shape ()"},
		{rt.Arg{Type: rt.TensorType}, rt.ValueOf((*rt.Tensor)(nil)), "op: x is missing"},
		{rt.Arg{Type: rt.TupleOf | rt.TensorType}, rt.ValueOf([]*rt.Tensor{nil}), "op: x has a nil tensor at index 0"},
		{rt.Arg{Type: rt.DTypeType}, rt.ValueOf(rt.DType(99)), "op: x is DType(99), which is not an element type"},
		{rt.Arg{Type: rt.StringType, Values: []string{"Sum"}, Handler: rt.FoldCase}, rt.ValueOf("SUM"), `"Sum"`},
		{rt.Arg{Type: rt.StringType, Values: []string{"Sum"}}, rt.ValueOf("SUM"), `op: x must be one of ("Sum"), not "SUM"`},
	} {
		c.arg.Name = "x"
		var got string
		op := define(&rt.Op{Args: []rt.Arg{c.arg}})
		op.Register(rt.CPU, func(call *rt.Call) error { got = call.Arg(0).String(); return nil })
		if err := op.Call(t.Context(), nil, c.given); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v as %v: got %s, want %s", c.given, c.arg.Type, got, c.want)
		}
	}
}

func TestInPlace(t *testing.T) {
	target := operand("a")
	target.Written = true
	op := define(&rt.Op{
		Key: "a", Groups: [][]string{{"a", "b"}}, Args: []rt.Arg{target, operand("b")},
		Returns: []rt.Return{{Name: "out", Type: rt.TensorType, InPlace: "a"}},
	})
	op.Register(rt.CPU, func(c *rt.Call) error {
		for i, b := range rt.Data[float32](c.Tensor(1)) {
			rt.Data[float32](c.Tensor(0))[i] += b
		}
		return nil
	})
	call := func(a, b *rt.Tensor) error {
		out, err := op.CallTensor(t.Context(), rt.ValueOf(a), rt.ValueOf(b))
		if err == nil && out != a {
			t.Error("the result is not the arg")
		}
		return err
	}
	view := func(base *rt.Tensor, n, stride, offset int) *rt.Tensor {
		return rt.Must(base.AsStrided([]int{n}, []int{stride}, offset))
	}

	base := counting(4)
	if err := errors.Join(call(view(base, 3, 1, 1), view(base, 3, 1, 0)), call(view(base, 2, 2, 0), rt.FromScalar[float32](10))); err != nil {
		t.Fatal(err)
	}
	expectElements[float32](t, base, 10, 1, 13, 5)
	expectError(t, call(view(base, 2, 0, 0), counting(2)), rt.ErrValue, "elements that share memory")
	expectError(t, call(counting(1), counting(2)), rt.ErrValue, "cannot broadcast to (2,)")
	expectError(t, call(base, rt.FromScalar(1.0)), rt.ErrType, "a is written in place, so it cannot be promoted from float32 to float64")
}

func TestAReturnedInputGetsAnOwnerOfItsOwn(t *testing.T) {
	op := define(&rt.Op{Args: []rt.Arg{operand("x")}, Returns: []rt.Return{{Name: "out", Type: rt.TensorType}}})
	op.Register(rt.CPU, func(c *rt.Call) error { return c.ReturnTensor(c.Tensor(0), nil) })
	x := counting(4)
	rt.Must(op.CallTensor(t.Context(), rt.ValueOf(x))).Release()
	copied := rt.Must(op.CallTensor(t.Context(), rt.ValueOf(rt.Must(x.AsStrided([]int{2}, []int{2}, 0)))))
	expectElements[float32](t, x, 0, 1, 2, 3)
	expectElements[float32](t, copied, 0, 2)
}

func TestFaultsOfCallsAndKernels(t *testing.T) {
	x := rt.ValueOf(counting(1))
	run := func(register func(*rt.Op), args ...rt.Value) error {
		op := define(&rt.Op{
			Key: "x", Elements: []rt.DType{rt.Float32, rt.Int8}, Unsupported: []rt.Device{rt.Ascend},
			Args: []rt.Arg{operand("x")}, Returns: []rt.Return{{Name: "out", Type: rt.TensorType}},
		})
		register(op)
		_, err := op.CallTensor(t.Context(), args...)
		return err
	}
	kernel := func(f func(*rt.Call) error, device rt.Device, options ...rt.KernelOption) func(*rt.Op) {
		return func(op *rt.Op) { op.Register(device, f, options...) }
	}
	nothing := func(*rt.Call) error { return nil }
	anyType := kernel(nothing, rt.CPU)
	released := counting(1)
	released.Release()
	rt.Ascend.Emulate()
	onAscend := rt.Must(rt.Ascend.Empty(rt.Int8))

	expectError(t, run(kernel(nothing, rt.CPU, rt.Int8), x), rt.ErrNoKernel,
		"op: no kernel for float32 on cpu; implement OpKernel in Go or test::Op in C++ and register it (registered: int8 on cpu)")
	expectError(t, run(anyType, rt.ValueOf(onAscend)), rt.ErrNoKernel, "its spec rules out ascend")
	expectError(t, run(anyType, rt.ValueOf(rt.FromScalar(1.0))), rt.ErrType, "x must be float32 or int8, not float64")
	expectError(t, run(anyType, rt.ValueOf(released)), rt.ErrReleased, "x: tensor used after Release")
	expectError(t, run(anyType, x, x), rt.ErrType, "takes 1 args, not 2")
	expectError(t, run(anyType, x), rt.ErrKernel, "must return tensor for out")
	expectError(t, run(kernel(func(*rt.Call) error { panic("boom") }, rt.CPU), x), rt.ErrKernel, "call_test.go")
	expectError(t, run(kernel(nothing, rt.Ascend), x), rt.ErrKernel, "which the spec rules out")
	expectError(t, run(kernel(nothing, rt.CPU, rt.Bool), x), rt.ErrKernel, "not among the spec's elements")
	expectError(t, run(func(op *rt.Op) { anyType(op); anyType(op) }, x), rt.ErrKernel, "two kernels")

	_, err := binaryOp().CallTensor(t.Context(), x, rt.ValueOf(onAscend))
	expectError(t, err, rt.ErrValue, "b is on ascend")
}

func TestOnlyLongCallsYield(t *testing.T) {
	var events []string
	ctx := rt.WithYield(t.Context(), func() func() {
		events = append(events, "yield")
		return func() { events = append(events, "resume") }
	})
	op := binaryOp()
	rt.Must(op.CallTensor(ctx, rt.ValueOf(counting(4)), rt.ValueOf(counting(4))))
	rt.Must(op.CallTensor(ctx, rt.ValueOf(counting(200, 1)), rt.ValueOf(counting(200))))
	if got := strings.Join(events, " "); got != "yield resume" {
		t.Errorf("got %q", got)
	}
}

func TestAnOptionalMemberOfAGroupIsNeverTruncated(t *testing.T) {
	op := binaryOp()
	op.Args[1].Default = rt.None
	expectElements[float32](t, rt.Must(op.CallTensor(t.Context(), rt.ValueOf(counting(1)), rt.ValueOf(rt.FromScalar(0.5)))), 0.5)
	for _, wide := range []*rt.Tensor{rt.FromScalar(2.5), rt.FromScalar[int16](300)} {
		_, err := op.CallTensor(t.Context(), rt.ValueOf(rt.FromScalar[int8](1)), rt.ValueOf(wide))
		expectError(t, err, rt.ErrType, "does not fit int8")
	}
}

func TestAKernelMayNotReleaseItsOutput(t *testing.T) {
	op := binaryOp()
	op.Register(rt.CPU, func(c *rt.Call) error { c.Out(0).Release(); return nil }, rt.Int8)
	_, err := op.CallTensor(t.Context(), rt.ValueOf(rt.FromScalar[int8](1)), rt.ValueOf(1))
	expectError(t, err, rt.ErrKernel, "released its output out")
}
