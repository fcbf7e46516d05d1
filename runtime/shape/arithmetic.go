package shape

import (
	"math"
	"math/bits"
)

func binary(f func(a, b int) int, a, b *Expr) *Expr {
	return &Expr{kind: binaryKind, intFunc: f, args: []*Expr{a, b}}
}

// Add is a + b.
func Add(a, b *Expr) *Expr { return binary(add, a, b) }

// Sub is a - b.
func Sub(a, b *Expr) *Expr { return binary(func(a, b int) int { return add(a, mul(b, -1)) }, a, b) }

// Mul is a * b.
func Mul(a, b *Expr) *Expr { return binary(mul, a, b) }

// FloorDiv is a / b, rounded down.
func FloorDiv(a, b *Expr) *Expr { return binary(floorDiv, a, b) }

// CeilDiv is a / b, rounded up.
func CeilDiv(a, b *Expr) *Expr {
	return binary(func(a, b int) int { return -floorDiv(mul(a, -1), b) }, a, b)
}

// Mod is the remainder of [FloorDiv].
func Mod(a, b *Expr) *Expr { return binary(func(a, b int) int { return a - b*floorDiv(a, b) }, a, b) }

// Min is the smaller of a and b.
func Min(a, b *Expr) *Expr { return binary(func(a, b int) int { return min(a, b) }, a, b) }

// Max is the larger of a and b.
func Max(a, b *Expr) *Expr { return binary(func(a, b int) int { return max(a, b) }, a, b) }

func add(a, b int) int {
	sum := a + b
	if (sum > a) != (b > 0) {
		fail("%d + %d overflows", a, b)
	}
	return sum
}

func mul(a, b int) int {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	if high != 0 || low > math.MaxInt {
		fail("%d * %d overflows", a, b)
	}
	return a * b
}

func floorDiv(a, b int) int {
	if b == 0 {
		fail("a shape rule divides %d by zero", a)
	}
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1
	}
	return a / b
}

func product(dims []int) int {
	p := 1
	for _, n := range dims {
		p = mul(p, n)
	}
	return p
}
