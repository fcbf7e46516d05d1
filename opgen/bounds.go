package opgen

import (
	"math"
	"strconv"

	"github.com/goopgen/go-opgen/opgen/internal/syntax"
)

// checkBounds gives each of an arg's bounds the value of its text.
func (c *shapeChecker) checkBounds(arg *Arg) {
	if arg.Bounds == nil || arg.Type.Kind == 0 {
		return
	}
	low, high := &arg.Bounds[0], &arg.Bounds[1]
	if kind := arg.Type.Kind; kind != TensorKind && !kind.numeric() || kind == BoolKind {
		c.report.Errorf(low.Source.Pos, "%s has bounds, but its type is %v", arg.Name, arg.Type).Hintf("only tensors and numbers can")
		return
	}
	if c.checkBound(arg, low) && c.checkBound(arg, high) && low.Size == nil && high.Size == nil && low.Number > high.Number {
		c.report.Errorf(low.Source.Pos, "the bounds of %s leave no value", arg.Name).Hintf("write the lower one first")
	}
}

func (c *shapeChecker) checkBound(arg *Arg, b *Bound) (ok bool) {
	c.text = b.Source
	if number, err := strconv.ParseFloat(b.Source.Name, 64); err == nil {
		if b.Number = number; !(math.Abs(number) <= 1<<53) {
			c.report.Errorf(b.Source.Pos, "a bound of %s cannot be %s", arg.Name, b.Source.Name).Hintf("tests draw values between the bounds, so keep them within 2**53")
			return false
		}
		return true
	}
	node, err := syntax.Parse(b.Source.Name)
	if err != nil {
		c.report.Errorf(b.Source.Slice(err.Start, err.End).Pos, "a bound of %s: %v", arg.Name, err).Hintf("write a number, or a size such as n - 1")
		return false
	}
	b.Size = c.expect(node, SizeSort)
	return true
}
