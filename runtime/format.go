package runtime

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/goopgen/go-opgen/runtime/shape"
)

const (
	mostShown = 1000 // a larger tensor is shown by its edges
	edgeItems = 3
	lineWidth = 80
)

// String shows t much as NumPy does, as in "tensor([1., 2.5], dtype=float32)".
func (t *Tensor) String() string {
	if err := t.Err(); err != nil {
		return "tensor(<" + err.Error() + ">)"
	}
	p := tensorPrinter{Tensor: t, edge: math.MaxInt / 2}
	if t.storage.remote() {
		if fetched, err := t.fetch(); err == nil {
			p.Tensor = fetched
			defer fetched.Release()
		}
	}
	if t.length > mostShown {
		p.edge = edgeItems
	}
	p.text.WriteString("tensor(")
	shown := t.length > 0 && !p.storage.remote() && p.measure(0, 0)
	switch {
	case shown:
		p.print(0, 0)
	case t.length == 0:
		p.text.WriteString("[]")
	default:
		p.text.WriteString("...")
	}
	if t.length > mostShown || !shown && (t.length > 0 || t.Rank() > 1) {
		p.text.WriteString(", shape=" + shape.Format(t.Shape()))
	}
	p.text.WriteString(", dtype=" + t.dtype.String())
	if t.Device() != CPU {
		p.text.WriteString(", device='" + t.Device().String() + "'")
	}
	if t.RequiresGrad() {
		p.text.WriteString(", requires_grad=True")
	}
	return p.text.String() + ")"
}

type tensorPrinter struct {
	*Tensor
	edge  int // the items shown at each end of an axis
	width int // of the widest element
	count int
	text  strings.Builder
}

// next returns the index that is shown after i.
func (p *tensorPrinter) next(axis, i int) int {
	if n := p.dims[axis]; i == p.edge-1 && n > 2*p.edge {
		return n - p.edge
	}
	return i + 1
}

// measure finds the width, and reports false if even the edges are too many, as with many axes.
func (p *tensorPrinter) measure(axis, offset int) bool {
	if axis == p.Rank() {
		p.width, p.count = max(p.width, len(p.element(offset))), p.count+1
		return p.count <= 10*mostShown
	}
	for i := 0; i < p.dims[axis]; i = p.next(axis, i) {
		if !p.measure(axis+1, offset+i*p.Strides()[axis]) {
			return false
		}
	}
	return true
}

func (p *tensorPrinter) print(axis, offset int) {
	if axis == p.Rank() {
		fmt.Fprintf(&p.text, "%*s", p.width, p.element(offset))
		return
	}
	indent := len("tensor([") + axis
	perLine, breaks := 1, min(p.Rank()-axis-1, 2)
	if breaks == 0 {
		perLine, breaks = max((lineWidth-indent)/(p.width+2), 1), 1
	}
	items := 0
	separate := func() {
		switch items++; {
		case items == 1:
		case (items-1)%perLine == 0:
			p.text.WriteString("," + strings.Repeat("\n", breaks) + strings.Repeat(" ", indent))
		default:
			p.text.WriteString(", ")
		}
	}
	p.text.WriteByte('[')
	for i := 0; i < p.dims[axis]; i = p.next(axis, i) {
		separate()
		p.print(axis+1, offset+i*p.Strides()[axis])
		if p.next(axis, i) > i+1 {
			separate()
			p.text.WriteString("...")
		}
	}
	p.text.WriteByte(']')
}

func (p *tensorPrinter) element(offset int) string {
	address := unsafe.Add(p.data, offset*p.dtype.Size())
	digits := 6
	if p.dtype < Float32 {
		digits = 4
	}
	switch p.dtype.category() {
	case boolCategory:
		return ValueOf(elementAt[bool](address, p.dtype)).String()
	case floatCategory:
		return formatReal(elementAt[float64](address, p.dtype), digits)
	case complexCategory:
		z := elementAt[complex128](address, p.dtype)
		return strings.Replace(formatReal(real(z), digits)+"+"+formatReal(imag(z), digits)+"j", "+-", "-", 1)
	}
	if p.dtype.unsigned() {
		return strconv.FormatUint(elementAt[uint64](address, p.dtype), 10)
	}
	return strconv.FormatInt(elementAt[int64](address, p.dtype), 10)
}

func formatReal(x float64, digits int) string {
	text := strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, 'g', digits, 64), "+"))
	if !strings.ContainsAny(text, ".en") {
		text += "."
	}
	return text
}
