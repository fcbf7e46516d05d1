package runtime

import (
	"slices"
)

// An Attr is a named value of a [Primitive], or a label of an [Op].
type Attr struct {
	Name  string
	Value Value
}

func attrIndex(attrs []Attr, name string) int {
	name = storedName(name)
	return slices.IndexFunc(attrs, func(a Attr) bool { return a.Name == name })
}

// storedName follows MindSpore, whose kernels know data_format as format.
func storedName(name string) string {
	if name == "data_format" {
		return "format"
	}
	return name
}

var primitiveTargets = []string{"", "CPU", "GPU", "Ascend", "Device"}

// SetAttr adds or replaces an attribute. It keeps a copy of v, whose tensors
// share their memory and must not require grad.
func (p *Primitive) SetAttr(name string, v Value) error {
	if v.requiresGrad() {
		return ErrValue.Errorf("the attribute %s would get no gradient: pass it as an arg, or detach it", name)
	}
	if name == "primitive_target" && (v.typ != StringType || !slices.Contains(primitiveTargets, As[string](v))) {
		return ErrValue.Errorf("primitive_target must be one of %v, not %v", ValueOf(primitiveTargets), v)
	}
	own, err := v.mapLeaves(true, (*Tensor).Detach)
	if err != nil {
		return err
	}
	var old Value
	p.update(func(s *primitiveState) {
		s.attrs = slices.Clone(s.attrs)
		if i := attrIndex(s.attrs, name); i >= 0 {
			old, s.attrs[i].Value = s.attrs[i].Value, own
			if old.holdsTensor() || old.String() != own.String() {
				s.attrsVersion++
			}
		} else {
			s.attrs = append(s.attrs, Attr{storedName(name), own})
		}
	})
	old.Release()
	return nil
}

// DeleteAttr removes an attribute, and reports whether it was there.
func (p *Primitive) DeleteAttr(name string) (found bool) {
	var old Value
	p.update(func(s *primitiveState) {
		if i := attrIndex(s.attrs, name); i >= 0 {
			old, found, s.attrs = s.attrs[i].Value, true, slices.Delete(slices.Clone(s.attrs), i, i+1)
			s.attrsVersion++
		}
	})
	old.Release()
	return found
}

// Attr returns a copy of an attribute. The caller owns its tensors.
func (p *Primitive) Attr(name string) (Value, bool) {
	p.mu.Lock() // so that no one releases the tensors meanwhile
	defer p.mu.Unlock()
	attrs := p.state.Load().attrs
	if i := attrIndex(attrs, name); i >= 0 {
		return Must(attrs[i].Value.Clone()), true
	}
	return Value{}, false
}

// Attrs returns a copy of all attributes, in the order that they were added.
func (p *Primitive) Attrs() []Attr {
	p.mu.Lock()
	defer p.mu.Unlock()
	attrs := slices.Clone(p.state.Load().attrs)
	for i := range attrs {
		attrs[i].Value = Must(attrs[i].Value.Clone())
	}
	return attrs
}

// Attr returns an attribute of the primitive that the op was called through, or
// a label of the op if it was called directly.
func (c *Call) Attr(name string) (Value, bool) { return lendAttr(c.op, c.primitive, name, &c.temps) }

// Attrs returns all that [Call.Attr] can.
func (c *Call) Attrs() []Attr {
	if c.primitive == nil {
		return c.op.Labels
	}
	attrs := c.primitive.Attrs()
	for _, attr := range attrs {
		c.temps = slices.AppendSeq(c.temps, attr.Value.Tensors)
	}
	return attrs
}

func lendAttr(op *Op, p *Primitive, name string, temps *[]*Tensor) (Value, bool) {
	if p != nil {
		v, ok := p.Attr(name)
		*temps = slices.AppendSeq(*temps, v.Tensors)
		return v, ok
	}
	if i := slices.IndexFunc(op.Labels, func(a Attr) bool { return storedName(a.Name) == storedName(name) }); i >= 0 {
		return op.Labels[i].Value, true
	}
	return Value{}, false
}
