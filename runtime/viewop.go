package runtime

import (
	"slices"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// A Layout is what the kernel of a view returns in place of a tensor. The view
// looks at the memory of the op's first tensor arg, its base.
type Layout struct {
	Shape   []int // it may be left out if the result has a shape rule
	Strides []int // in elements; nil means row-major order
	Offset  int   // in elements, from the base's element at index zero

	Base int  // which tensor is the base, if that arg has several
	Copy bool // look at a contiguous copy of the base, as when no strides can do
}

// ReturnLayout sets the result of a view. It passes err on.
func (c *Call) ReturnLayout(layout Layout, err error) error {
	c.layouts = append(c.layouts[:0], layout)
	if err == nil {
		var view *Tensor
		view, err = c.makeView(&c.layouts[0])
		if err == nil {
			c.results[0] = view.Value()
		}
	}
	return err
}

// ReturnLayouts is [Call.ReturnLayout] for a view whose result is a tuple of tensors.
func (c *Call) ReturnLayouts(layouts []Layout, err error) error {
	c.layouts = append(c.layouts[:0], layouts...)
	views := make([]*Tensor, len(layouts))
	c.results[0] = ValueOf(views).in(c.op.Returns[0].Type & sequenceMask)
	for i := 0; i < len(views) && err == nil; i++ {
		views[i], err = c.makeView(&c.layouts[i])
	}
	return err
}

// returnLayoutValues takes layouts from another language, each as a tuple of its fields.
func (c *Call) returnLayoutValues(result Value) error {
	if c.op.Returns[0].Type.isOneTensor() {
		return c.ReturnLayout(layoutOf(result))
	}
	if !result.typ.IsSequence() {
		return ErrType.Errorf("the kernel of this view must return a tuple of layouts, not %s", result.describe())
	}
	layouts := make([]Layout, result.Len())
	var err error
	for i := 0; i < len(layouts) && err == nil; i++ {
		layouts[i], err = layoutOf(result.Index(i))
	}
	return c.ReturnLayouts(layouts, err)
}

func layoutOf(v Value) (Layout, error) {
	ints := func(field int) bool {
		return v.Index(field).IsNone() || (TupleOf | IntType).admits(v.Index(field).in(TupleOf))
	}
	if v.Len() != 5 || !ints(0) || !ints(1) || v.Index(2).typ != IntType || v.Index(3).typ != IntType || v.Index(4).typ != BoolType {
		return Layout{}, ErrType.Errorf("the kernel of a view must return a Layout of ints, not %v", v)
	}
	return Layout{As[[]int](v.Index(0)), As[[]int](v.Index(1)), As[int](v.Index(2)), As[int](v.Index(3)), As[bool](v.Index(4))}, nil
}

func (c *Call) baseOf(layout *Layout) *Tensor {
	viewed := c.args[c.op.plan.viewed]
	if viewed.typ == TensorType && layout.Base == 0 {
		return viewed.tensor()
	}
	return viewed.Index(layout.Base).tensor()
}

func (c *Call) makeView(layout *Layout) (view *Tensor, err error) {
	dims, base := layout.Shape, c.baseOf(layout)
	if c.op.Returns[0].Shape != nil {
		if dims, err = c.resultShape(0); err != nil {
			return nil, ErrValue.Errorf("%w", err)
		}
		if len(layout.Shape) > 0 && !slices.Equal(layout.Shape, dims) {
			return nil, badResult(ErrKernel.Errorf("the kernel gave shape %s, but the rule says %s", shape.Format(layout.Shape), shape.Format(dims)))
		}
	}
	if layout.Copy {
		c.addWork(base.length)
		if base, err = c.temporary(base.convert(base.dtype)); err != nil {
			return nil, err
		}
	}
	if view, err = base.view(dims, layout.Strides, layout.Offset); err == nil && !layout.Copy {
		view.link(base).recyclable = true
	}
	return view, err
}

// runView gives the kernel its tensors as they are, since it reads no element.
func (c *Call) runView(k *kernel) error {
	c.results = append(c.results, Value{})
	if err := k.run(c); err != nil {
		return err
	}
	if c.results[0].IsNone() {
		return ErrKernel.Errorf("the kernel of a view must return a layout")
	}
	if !c.recording {
		return nil
	}
	defer func() { c.viewGradient = nil }()
	if c.gradientFunc() == nil {
		if err := c.deriveViewGradient(k); err != nil {
			return err
		}
	}
	c.originals = append(c.originals, c.args...)
	c.record()
	return nil
}
