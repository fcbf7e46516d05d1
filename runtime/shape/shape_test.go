package shape

import (
	"math"
	"slices"
	"testing"
)

// args are the operands a, b and c: a []int, an int, a [][]int, or nil.
type args []any

func (a args) Int(i int) int        { return a[i].(int) }
func (a args) Shapes(i int) [][]int { return a[i].([][]int) }

func (a args) Dims(i int) ([]int, bool) {
	dims, ok := a[i].([]int)
	return dims, ok
}

func compile(patterns []*Expr, result *Expr) *Rules {
	operands := []Operand{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	for i, pattern := range patterns {
		operands[i].Pattern = pattern
	}
	return Compile(operands, []*Expr{result}, 1)
}

func TestRules(t *testing.T) {
	type shape = []int
	matmul := func() []*Expr {
		return []*Expr{List(Broadcast("batch"), Dim("m"), Dim("k")), List(Broadcast("batch"), Dim("k"), Dim("n"))}
	}
	product := func() *Expr { return List(Broadcast("batch"), Dim("m"), Dim("n")) }
	for _, c := range []struct {
		patterns []*Expr
		result   *Expr
		args     args
		want     string
	}{
		{matmul(), product(), args{shape{7, 1, 3, 4}, shape{5, 4, 2}}, "(7, 5, 3, 2)"},
		{matmul(), product(), args{shape{3, 4}, shape{5, 2}}, "b has shape (5, 2), but its k must be 4, as in a of shape (3, 4)"},
		{matmul(), product(), args{shape{4}, shape{4, 2}}, "a has shape (4,), but its rank must be at least 2"},
		{matmul(), product(), args{shape{2, 1, 1}, shape{3, 1, 1}}, "b has shape (3, 1, 1), but its batch must broadcast with (2,), as in a of shape (2, 1, 1)"},
		{[]*Expr{List(Exact("s")), List(Exact("s"))}, Exact("s"), args{shape{2}, shape{1}}, "b has shape (1,), but its s must be (2,), as in a of shape (2,)"},
		{[]*Expr{List(Mul(Const(2), Dim("h"))), List(Dim("h"))}, Dim("h"), args{shape{6}, shape{3}}, "(3,)"},
		{[]*Expr{List(Mul(Const(2), Dim("h"))), List(Dim("h"))}, Dim("h"), args{shape{5}, shape{3}}, "a has shape (5,), but the size of its axis 0 must be 6"},
		{[]*Expr{List(Dim("n")), List(Dim("n"))}, Dim("n"), args{shape{2}, nil}, "(2,)"},
		{[]*Expr{List(Broadcast("rows"), Of("b"))}, Broadcast("rows"), args{shape{2, 3, 4}, shape{3, 4}}, "(2,)"},
		{[]*Expr{Of("b")}, List(), args{shape{3, 5}, shape{3, 4}}, "a has shape (3, 5), but (3, 5) must match b (3, 4)"},
		{nil, List(FloorDiv(Int("a"), Int("b")), Mod(Int("a"), Int("b")), CeilDiv(Int("a"), Int("b"))), args{-7, 2}, "(-4, 1, -3)"},
		{nil, List(Min(Int("a"), Int("b")), Max(Int("a"), Int("b")), Sub(Int("a"), Int("b"))), args{1, 2}, "(1, 2, -1)"},
		{nil, FloorDiv(Int("a"), Int("b")), args{1, 0}, "a shape rule divides 1 by zero"},
		{nil, Add(Int("a"), Int("b")), args{math.MaxInt, 1}, "9223372036854775807 + 1 overflows"},
		{nil, Prod(Of("a")), args{shape{1 << 32, 1 << 32}}, "4294967296 * 4294967296 overflows"},
		{nil, List(Len(Of("a")), Index(Of("a"), Const(-1))), args{shape{5, 6}}, "(2, 6)"},
		{nil, Index(Of("a"), Const(2)), args{shape{5, 6}}, "a (5, 6) has no item 2"},
		{nil, Reduce(Of("a"), Of("b"), Int("c")), args{shape{2, 3, 4}, shape{0, -1}, 1}, "(1, 3, 1)"},
		{nil, Reduce(Of("a"), Of("b"), Int("c")), args{shape{2, 3}, nil, 0}, "()"},
		{nil, Reduce(Of("a"), Of("b"), Int("c")), args{shape{2, 3}, shape{1, -1}, 0}, "axes (1, -1) name axis -1 twice"},
		{nil, Reduce(Of("a"), Int("b"), Const(0)), args{shape{2, 3}, 2}, "axis 2 is out of range for rank 2"},
		{nil, Permute(Of("a"), Of("b")), args{shape{2, 3, 4}, shape{-1, 0, 1}}, "(4, 2, 3)"},
		{nil, Reshape(Of("a"), Of("b")), args{shape{2, 6}, shape{-1, 4}}, "(3, 4)"},
		{nil, Reshape(Of("a"), Of("b")), args{shape{2, 6}, shape{-1, -1}}, "shape (2, 6) cannot be reshaped to (-1, -1)"},
		{nil, Insert(Replace(Of("a"), Const(0), Const(9)), Const(-1), Const(1)), args{shape{2, 3}}, "(9, 3, 1)"},
		{nil, Concat(Of("a"), Int("b")), args{[][]int{{2, 1}, {2, 3}}, -1}, "(2, 4)"},
		{nil, Concat(Of("a"), Int("b")), args{[][]int{{2, 1}, {3, 1}}, 1}, "a[1] has shape (3, 1), but must match a[0] of shape (2, 1) on all axes but 1"},
		{nil, Stack(Of("a"), Int("b")), args{[][]int{{5}, {5}}, 1}, "(5, 2)"},
		{nil, Stack(Of("a"), Int("b")), args{[][]int{}, 0}, "a must hold at least one tensor"},
	} {
		var scope Scope
		var dims []int
		rules := compile(c.patterns, c.result)
		err := rules.Match(&scope, c.args)
		if err == nil {
			dims, err = rules.Result(&scope, 0)
		}
		got := Format(dims)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.args, got, c.want)
		}
	}
}

func TestAGroupInTheMiddleExpandsThere(t *testing.T) {
	rules := compile([]*Expr{List(Dim("n"), Broadcast("g"), Dim("c")), List(Broadcast("g"))}, nil)
	var scope Scope
	if err := rules.Match(&scope, args{[]int{2, 1, 3}, []int{4, 5}}); err != nil {
		t.Fatal(err)
	}
	if full, at, needed := rules.Expansion(&scope, 0, []int{2, 1, 3}); !slices.Equal(full, []int{2, 4, 5, 3}) || at != 1 || !needed {
		t.Errorf("got %v at %d, %t", full, at, needed)
	}
}
