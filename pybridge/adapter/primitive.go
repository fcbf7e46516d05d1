package adapter

import rt "github.com/goopgen/go-opgen/runtime"

// A Primitive is what a Python Primitive holds. It has no state of its own.
type Primitive struct{ core *rt.Primitive }

// NewPrimitive returns a primitive for a generated op.
func NewPrimitive(library, op string) (*Primitive, error) {
	found, err := rt.FindOp(library, op)
	if err != nil {
		return nil, err
	}
	return &Primitive{found.Primitive()}, nil
}

// NewCustom returns a primitive that its functions will define.
func NewCustom(name string) *Primitive { return &Primitive{rt.NewPrimitive(name)} }

// NewIdentity returns a primitive that returns its args.
func NewIdentity(name string) *Primitive { return &Primitive{rt.NewIdentity(name)} }

// Attach tells the primitive of its Python object, by a weak reference.
func (p *Primitive) Attach(object int64) (bool, error) {
	owner, err := Python.Owner(object)
	if err != nil {
		return false, err
	}
	return true, p.core.Attach(owner)
}

// Name returns the primitive's name.
func (p *Primitive) Name() string { return p.core.Info().Name }

// SetName sets it.
func (p *Primitive) SetName(name string) {
	p.core.Configure(func(i *rt.PrimitiveInfo) { i.Name = name })
}

// InstanceName returns the name of this one primitive.
func (p *Primitive) InstanceName() string { return p.core.Info().InstanceName }

// SetInstanceName sets it.
func (p *Primitive) SetInstanceName(name string) {
	p.core.Configure(func(i *rt.PrimitiveInfo) { i.InstanceName = name })
}

// BpropClass returns what errors call the cell whose bprop is the hook.
func (p *Primitive) BpropClass() string { return p.core.Info().BpropClass }

// SetBpropClass sets it.
func (p *Primitive) SetBpropClass(name string) {
	p.core.Configure(func(i *rt.PrimitiveInfo) { i.BpropClass = name })
}

// Kind returns an [rt.PrimitiveKind].
func (p *Primitive) Kind() int64 { return int64(p.core.Info().Kind) }

// SetKind sets it.
func (p *Primitive) SetKind(kind int64) {
	p.core.Configure(func(i *rt.PrimitiveInfo) { i.Kind = rt.PrimitiveKind(kind) })
}

// IsConst reports whether inference gives the primitive's result.
func (p *Primitive) IsConst() bool { return p.core.Info().Const }

// SetConst sets that.
func (p *Primitive) SetConst(isConst bool) {
	p.core.Configure(func(i *rt.PrimitiveInfo) { i.Const = isConst })
}

// ConstInputs returns the indexes of the inputs whose elements inference sees.
func (p *Primitive) ConstInputs() (int64, error) {
	return Python.Give(rt.ValueOf(p.core.Info().ConstInputs))
}

// SetConstInputs sets them.
func (p *Primitive) SetConstInputs(indexes int64) (bool, error) {
	return withValue(indexes, func(v rt.Value) (bool, error) {
		list := rt.As[[]int](v)
		p.core.Configure(func(i *rt.PrimitiveInfo) { i.ConstInputs = list })
		return true, nil
	})
}

// SetAttr adds or replaces an attribute.
func (p *Primitive) SetAttr(name string, value int64) (bool, error) {
	return withValue(value, func(v rt.Value) (bool, error) { return true, p.core.SetAttr(name, v) })
}

// DeleteAttr reports whether the attribute was there.
func (p *Primitive) DeleteAttr(name string) bool { return p.core.DeleteAttr(name) }

// Attrs returns pairs of name and value.
func (p *Primitive) Attrs() (int64, error) { return Python.Give(attrPairs(p.core.Attrs())) }

// SetSignatures takes a tuple (name, access, kind, group, default) for each
// parameter. A default is in a tuple, which is empty if there is none.
func (p *Primitive) SetSignatures(signatures int64) (bool, error) {
	return withValue(signatures, func(v rt.Value) (bool, error) {
		list := make([]rt.Signature, v.Len())
		for i, item := range rt.As[[]rt.Value](v) {
			number := func(field int) int { return rt.As[int](item.Index(field)) }
			list[i] = rt.Signature{Name: rt.As[string](item.Index(0)), Access: rt.Access(number(1)), Kind: rt.ParamKind(number(2)), Group: number(3)}
			if item.Index(4).Len() > 0 {
				list[i].Default = item.Index(4).Index(0)
			}
		}
		return true, p.core.SetSignatures(list)
	})
}

// Signatures returns what SetSignatures takes.
func (p *Primitive) Signatures() (int64, error) {
	var list []rt.Value
	for _, s := range p.core.Signatures() {
		fallback := tuple()
		if s.Default.Type() != 0 {
			fallback = tuple(s.Default)
		}
		list = append(list, tuple(rt.ValueOf(s.Name), rt.ValueOf(int(s.Access)), rt.ValueOf(int(s.Kind)), rt.ValueOf(s.Group), fallback))
	}
	return give(tuple(list...).Clone())
}

// SetFunction sets the function for an [rt.Role].
func (p *Primitive) SetFunction(role, function int64) (bool, error) {
	f, err := Python.Callable(function)
	if err == nil {
		p.core.SetFunction(rt.Role(role), f)
	}
	return true, err
}

// HasCompute reports whether a call would find something to run.
func (p *Primitive) HasCompute() bool { return p.core.HasCompute() }

// Run calls the function for an [rt.Role].
func (p *Primitive) Run(role, args int64) (int64, error) {
	return withValue(args, func(v rt.Value) (int64, error) {
		return give(p.core.Run(Python.Context(), rt.Role(role), rt.As[[]rt.Value](v)...))
	})
}

// SetHook replaces the hook.
func (p *Primitive) SetHook(function int64) (*Removal, error) {
	f, err := Python.Callable(function)
	if err != nil {
		return nil, err
	}
	return &Removal{p.core.SetHook(f)}, nil
}

// HasHook reports whether there is one.
func (p *Primitive) HasHook() bool { return p.core.Hook() != nil }

// CopyHook takes the hook of another primitive.
func (p *Primitive) CopyHook(source *Primitive) (bool, error) {
	return true, p.core.CopyHook(source.core)
}

// RunHook runs the hook on each tuple of args in turn, as one backward pass
// would, and returns the last result.
func (p *Primitive) RunHook(visits int64) (int64, error) {
	return withValue(visits, func(v rt.Value) (int64, error) {
		var state rt.HookState
		var result rt.Value
		var err error
		defer state.Clear()
		for i := 0; i < v.Len() && err == nil; i++ {
			result.Release()
			result, err = p.core.RunHook(Python.Context(), &state, rt.As[[]rt.Value](v.Index(i))...)
		}
		return give(result, err)
	})
}
