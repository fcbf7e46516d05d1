package runtime

import (
	"slices"
	"strconv"
)

// A Signature describes one parameter of a [Primitive].
type Signature struct {
	Name    string
	Access  Access
	Kind    ParamKind
	Default Value // zero if there is none
	Group   int   // parameters with one number, other than zero, are promoted to one element type
}

// Access is what an op does with an arg.
type Access uint8

// The kinds of access. Only Write has an effect: the arg is changed in place.
const (
	DefaultAccess Access = iota
	Read
	Write
	Ref
)

// A ParamKind says how a caller in Python gives a parameter. In Go, each is one
// value, and a variadic one is a tuple.
type ParamKind uint8

// The kinds of parameter.
const (
	Positional ParamKind = iota // or by keyword
	Variadic
	KeywordOnly
)

// Signatures returns p's parameters. Those of a generated op come from its spec.
func (p *Primitive) Signatures() []Signature {
	if p.op == nil {
		return slices.Clone(p.state.Load().signatures)
	}
	signatures := make([]Signature, len(p.op.Args))
	for i, arg := range p.op.Args {
		group := slices.IndexFunc(p.op.Groups, func(names []string) bool { return slices.Contains(names, arg.Name) })
		signatures[i] = Signature{Name: arg.Name, Access: arg.Access, Default: arg.Default, Group: group + 1}
		if arg.Written {
			signatures[i].Access = Write
		}
	}
	return signatures
}

// SetSignatures sets the parameters of a primitive that its functions define.
// Calls then get their defaults and promotion. With none, it takes any args.
func (p *Primitive) SetSignatures(signatures []Signature) (err error) {
	if p.op != nil {
		return ErrType.Errorf("the signatures of %s come from its spec", p.op.Class)
	}
	signatures = slices.Clone(signatures)
	for i, s := range signatures {
		switch {
		case s.Name == "" || slices.ContainsFunc(signatures[:i], func(other Signature) bool { return other.Name == s.Name }):
			return ErrValue.Errorf("parameter %d needs a name of its own, not %q", i, s.Name)
		case s.Access > Ref || s.Kind > KeywordOnly || s.Group < 0:
			return ErrValue.Errorf("%s has an unknown access, kind or group", s.Name)
		case s.Kind == Variadic && s.Group != 0:
			return ErrValue.Errorf("%s is variadic, so it cannot be in a dtype group", s.Name)
		}
		if signatures[i].Default, err = s.Default.mapLeaves(true, (*Tensor).Detach); err != nil {
			return err
		}
	}
	p.update(func(s *primitiveState) { s.signatures, s.defined = signatures, nil })
	return nil
}

// definedOp returns the table through which a call of p is bound and recorded.
func (p *Primitive) definedOp(argCount int) (op *Op) {
	if s := p.state.Load(); s.defined != nil && (len(s.signatures) > 0 || len(s.defined.Args) == argCount) {
		return s.defined
	}
	p.update(func(s *primitiveState) {
		op = &Op{Name: s.Name, Class: s.Name, Returns: []Return{{Name: "out", Type: AnyType}}}
		for i := 0; len(s.signatures) == 0 && i < argCount; i++ {
			op.Args = append(op.Args, Arg{Name: "input " + strconv.Itoa(i), Type: AnyType})
		}
		groups := map[int]int{}
		for _, signature := range s.signatures {
			op.Args = append(op.Args, signature.arg())
			if signature.Group == 0 {
				continue
			}
			if _, seen := groups[signature.Group]; !seen {
				groups[signature.Group], op.Groups = len(op.Groups), append(op.Groups, nil)
			}
			op.Groups[groups[signature.Group]] = append(op.Groups[groups[signature.Group]], signature.Name)
		}
		s.defined = op
	})
	return op
}

func (s Signature) arg() Arg {
	arg := Arg{Name: s.Name, Type: AnyType, Default: s.Default, Written: s.Access == Write}
	switch {
	case s.Kind == Variadic && arg.Written:
		arg.Type = TupleOf | TensorType
	case arg.Written:
		arg.Type = TensorType
	case s.Group != 0:
		arg.Type, arg.Casts = TensorType, []Type{NumberType}
	}
	return arg
}
