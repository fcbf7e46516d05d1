package opgen

import (
	"cmp"
	"slices"
	"strings"
)

// MaxArgs bounds the args of an op, and its returns.
const MaxArgs = 1000

// Finish sorts the library, drops repeated ops, works out what follows from the
// specs, and reports what no dialect allows.
func (l *Library) Finish(r *Report) {
	slices.SortFunc(l.Ops, func(a, b *Op) int { return cmp.Or(strings.Compare(a.Name, b.Name), a.Pos.Compare(b.Pos)) })
	var ops []*Op
	for _, op := range l.Ops {
		if len(ops) > 0 && ops[len(ops)-1].Name == op.Name {
			r.Errorf(op.Pos, "op %s is already defined at %v", op.Name, ops[len(ops)-1].Pos).Hintf("rename or remove one of them")
			continue
		}
		ops = append(ops, op)
		op.checkNames(r)
		op.resolveElements()
		op.resolveReturns(r)
		op.resolveView(r)
		op.checkComm(r)
	}
	l.Ops = ops
	l.numberGradientSlots()
}

func (l *Library) numberGradientSlots() {
	slots := 0
	for _, op := range l.Ops {
		op.AutogradIndex = -1
		if !op.Deprecated && !op.LeftOut && op.Dispatch != nil && !op.Dispatch.Comm {
			op.AutogradIndex = slots
			slots++
		}
	}
}

func (op *Op) checkNames(r *Report) {
	refuse := func(pos Pos, format string, args ...any) *Diagnostic {
		op.misnamed = true
		return r.Errorf(pos, format, args...)
	}
	identifier := func(what string, id Ident) bool {
		ok := IsIdentifier(id.Name)
		if !ok {
			refuse(id.Pos, "%q cannot be the name of %s", id.Name, what).
				Hintf("use up to %d ASCII letters, digits and underscores, and start with a letter", MaxNameLength)
		}
		return ok
	}
	if identifier("an op", Ident{op.Name, op.Pos}) {
		if class := op.Class.Name; identifier("a class", op.Class) && (class[0] < 'A' || class[0] > 'Z') {
			refuse(op.Class.Pos, "the class name %s must start with a capital letter", class).Hintf("write %s", UpperCamel(class))
		}
		if op.Function != (Ident{}) {
			identifier("a function", op.Function)
		}
	}
	for _, arg := range op.Args {
		identifier("an arg", Ident{arg.Name, arg.Pos})
		for i, value := range arg.Values {
			if len(Words(value.Name)) == 0 || len(value.Name) > MaxNameLength {
				refuse(value.Pos, "the value %q of %s cannot name a member of an enum", value.Name, arg.Name).
					Hintf("it needs an ASCII letter or digit, and at most %d bytes", MaxNameLength)
			} else if slices.ContainsFunc(arg.Values[:i], func(v Ident) bool { return strings.EqualFold(v.Name, value.Name) }) {
				refuse(value.Pos, "%s lists the value %q twice", arg.Name, value.Name).Hintf("values must differ in more than letter case")
			}
		}
	}
	for _, result := range op.Returns {
		identifier("a return", Ident{result.Name, result.Pos})
	}
}

// resolveElements picks the op's key, and ties the other tensors to it if the
// op lists its element types.
func (op *Op) resolveElements() {
	isTensor := func(a *Arg) bool { return a.Type.Kind == TensorKind }
	isFree := func(a *Arg) bool { return isTensor(a) && a.Elements == nil && a.Like == nil && !a.AnyElement }
	leads := func(a *Arg) bool { return isFree(a) && !a.Optional() }
	namesType := func(a *Arg) bool { return a.Type.Kind == ElementKind }
	op.Key = cmp.Or(
		op.Key,
		firstArg(slices.Concat(op.Groups...), leads),
		firstArg(op.Args, leads),
		firstArg(op.Args, namesType),
		firstArg(op.Args, isFree),
	)
	if op.Elements == nil {
		op.Key = cmp.Or(op.Key, firstArg(op.Args, isTensor))
		return
	}
	for _, arg := range op.Args {
		promoted := slices.ContainsFunc(op.Groups, func(group []*Arg) bool {
			return slices.Contains(group, arg) && slices.Contains(group, op.Key)
		})
		settled := arg.Type.IsTensor() && (arg == op.Key || promoted && op.Key.Type.IsTensor() && !op.Key.Optional())
		if isFree(arg) && !settled {
			arg.Like, arg.Elements = op.Key, op.Elements
		}
	}
}

func firstArg(args []*Arg, match func(*Arg) bool) *Arg {
	if i := slices.IndexFunc(args, match); i >= 0 {
		return args[i]
	}
	return nil
}

func (op *Op) resolveReturns(r *Report) {
	for _, arg := range op.Args {
		arg.Written = arg.Access == Write && arg.Type.Kind == TensorKind
	}
	inferred := false
	for _, result := range op.Returns {
		typed := result.Element != "" || result.Like != nil
		if result.Optional && (!result.Type.IsTensor() || result.Shape != nil || op.Infer || op.View || result.InPlace != nil) {
			r.Errorf(result.Pos, "%s cannot be optional: only a tensor that the kernel makes can be", result.Name).Hintf("remove optional")
		}
		switch {
		case result.InPlace != nil:
			result.Origin, result.InPlace.Written, result.Optional = Aliased, true, result.InPlace.Optional()
			if result.Shape != nil || typed {
				r.Errorf(result.Pos, "%s is returned in place, so it has the shape and element type of %s", result.Name, result.InPlace.Name).
					Hintf("remove its shape and element")
			}
		case result.Shape != nil:
			result.Origin = Filled
			if !typed && op.Key == nil && op.Elements == nil && firstArg(op.Args, func(a *Arg) bool { return a.Type.Kind == 0 }) == nil {
				r.Errorf(result.Pos, "no arg of %s gives the element type of %s", op.Name, result.Name).
					Hintf("add one, as in \"element: float32\"")
			}
		case op.Infer && result.Type.IsTensor():
			result.Origin, inferred = Filled, true
		case typed:
			r.Errorf(result.Pos, "%s has an element type but no shape, so its kernel allocates it", result.Name).
				Hintf("add a shape, or remove the element")
		}
	}
	if op.Infer && !inferred {
		r.Errorf(op.Pos, "%s says infer, but has no tensor result that lacks a shape", op.Name).Hintf("remove infer")
	}
}

func (op *Op) resolveView(r *Report) {
	untyped := func(a *Arg) bool { return a.Type.Kind == 0 }
	if !op.View || op.Deprecated || slices.ContainsFunc(op.Args, untyped) {
		return
	}
	base := firstArg(op.Args, func(a *Arg) bool { return a.Type.Kind == TensorKind })
	switch {
	case base == nil || base.Optional():
		r.Errorf(op.Pos, "%s is a view, so its first tensor arg must be a required one", op.Name).Hintf("add one, or remove view")
	case len(op.Returns) != 1 || op.Returns[0].Type.Kind != TensorKind && op.Returns[0].Type.Kind != 0:
		r.Errorf(op.Pos, "%s is a view, so it must have one return, of tensors", op.Name).Hintf("for several, return a tuple[tensor]")
	case op.Infer || op.IsComm() || firstArg(op.Args, func(a *Arg) bool { return a.Written }) != nil:
		r.Errorf(op.Pos, "%s is a view, so it cannot write in place, be a comm op or have infer", op.Name).Hintf("its kernel only returns a layout")
	case op.Returns[0].Element != "" || op.Returns[0].Like != nil && op.Returns[0].Like != base:
		r.Errorf(op.Returns[0].Pos, "%s is a view, so it has the element type of %s", op.Returns[0].Name, base.Name).Hintf("remove its element")
	default:
		op.Returns[0].Origin = Viewed
	}
}

func (op *Op) checkComm(r *Report) {
	if op.IsComm() && op.Arg("group") == nil {
		r.Errorf(op.Pos, "%s is a comm op, so it needs an arg named group", op.Name).Hintf("add \"group: {dtype: str}\"")
	}
}
