package runtime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Request is a call of an [API], as its caller wrote it.
type Request struct {
	Method   bool // the first arg is the receiver
	Args     []Value
	Keywords []Attr
}

// ErrNoMatch is among the causes of the [ErrType] that [API.Match] returns.
var ErrNoMatch = errors.New("no overload takes these args")

// A form is an overload on one interface.
type form struct {
	*Overload
	order      []int // the args, as a caller gives them
	positional int   // how many of those can go by position
	first      int   // the place of the first that is not the receiver
	gathers    bool  // that one is variadic
	inOrder    bool  // args that are given by position are in spec order
}

func (a *API) makeForms() {
	for i := range a.Overloads {
		o := &a.Overloads[i]
		if o.Function {
			a.functions = append(a.functions, newForm(o, -1))
		}
		if o.Receiver != "" {
			a.methods = append(a.methods, newForm(o, o.Op.ArgIndex(o.Receiver)))
		}
	}
}

func newForm(o *Overload, receiver int) form {
	f, keywordOnly := form{Overload: o}, o.Op.ArgIndex(o.KeywordOnly)
	if receiver >= 0 {
		f.order, f.positional, f.first = []int{receiver}, 1, 1
	}
	for i := range o.Op.Args {
		if i == receiver {
			continue
		}
		if f.order = append(f.order, i); keywordOnly < 0 || i < keywordOnly {
			f.positional++
		}
	}
	f.gathers = f.first < f.positional && o.Op.Args[f.order[f.first]].Name == o.Variadic
	f.inOrder = receiver <= 0 && !f.gathers
	return f
}

// Match returns the first overload that takes a request, and its args in spec order: the
// request's own, or else appended to space. It is for bridges to other languages; see [API.Call].
func (a *API) Match(r *Request, space []Value) (*Overload, []Value, error) {
	a.link.Do(a.makeForms)
	forms := a.functions
	if r.Method {
		forms = a.methods
	}
	for i := range forms {
		if args, m := forms[i].bind(r, space); m.why == matched {
			return forms[i].Overload, args, nil
		}
	}
	return nil, nil, a.noMatch(forms, Request{r.Method, slices.Clone(r.Args), slices.Clone(r.Keywords)})
}

// A mismatch is why a form does not take a request. It becomes text only if no form does.
type mismatch struct {
	why   int
	index int // of an arg, or of an unknown keyword
}

const (
	matched = iota
	tooMany
	unknownKeyword
	repeated
	missing
	wrongType
)

func (f *form) bind(r *Request, space []Value) (args []Value, m mismatch) {
	specs := f.Op.Args
	if args = r.Args; !f.inOrder || len(r.Keywords) > 0 || len(args) > f.positional {
		args = space[:0]
		args = append(args, make([]Value, len(specs))...)
		if m = f.arrange(r, args); m.why != matched {
			return args, m
		}
	}
	for i := range specs {
		switch spec := &specs[i]; {
		case i >= len(args) || args[i].typ == 0:
			if spec.Default.typ == 0 {
				return args, mismatch{missing, i}
			}
		case args[i].typ != spec.Type && !spec.nearlyTakes(args[i]):
			return args, mismatch{wrongType, i}
		}
	}
	return args, m
}

// arrange sorts a request's values into args, which start as zero Values.
func (f *form) arrange(r *Request, args []Value) mismatch {
	specs, given := f.Op.Args, r.Args
	if f.gathers && len(given) > f.first && specs[f.order[f.first]].Type.Elem().nearlyAdmits(given[f.first]) {
		args[f.order[f.first]], given = ValueOf(slices.Clone(given[f.first:])), given[:f.first]
	}
	if len(given) > f.positional {
		return mismatch{why: tooMany}
	}
	for place, v := range given {
		args[f.order[place]] = v
	}
	for n, keyword := range r.Keywords {
		i := f.Op.ArgIndex(keyword.Name)
		if i < 0 { // Python adds an underscore to a name that it has a use for
			i = f.Op.ArgIndex(strings.TrimSuffix(keyword.Name, "_"))
		}
		switch {
		case i < 0:
			return mismatch{unknownKeyword, n}
		case args[i].typ != 0:
			return mismatch{repeated, i}
		}
		args[i] = keyword.Value
	}
	return mismatch{}
}

// nearlyTakes is the check that picks an overload, which is looser than that of a direct call.
func (a *Arg) nearlyTakes(v Value) bool {
	switch v.typ {
	case NoneType:
		return a.optional()
	case TensorType: // the commonest way for an overload to fail
		return a.Type == AnyType || slices.Contains(a.Casts, TensorType) || slices.Contains(a.Casts, AnyType)
	}
	return a.Type.nearlyAdmits(v) || a.Type&ListOf != 0 && a.Type.nearlyAdmits(v.AsList()) ||
		slices.ContainsFunc(a.Casts, func(t Type) bool { return t.nearlyCasts(v) })
}

// nearlyCasts is nearlyAdmits for the type of a cast, where, as in MindSpore, only a float is a float.
func (t Type) nearlyCasts(v Value) bool { return t.admits(v) || t != FloatType && t.nearlyAdmits(v) }

// nearlyAdmits takes a bool for an int, an int for a float, and a sequence by its first item.
func (t Type) nearlyAdmits(v Value) bool {
	if t.IsSequence() {
		return t&sequenceMask == v.typ&sequenceMask && (v.Len() == 0 || t.Elem().nearlyAdmits(v.Index(0)))
	}
	return t.admits(v) || t.isNumber() && v.typ.isNumber() && v.typ < t
}

// widen converts to floats what only the looser check has let through. The rest is left for the op to
// refuse: as in MindSpore, a bool can pick an overload that takes an int, but is never read as one.
func (a *Arg) widen(v Value) Value {
	if v.typ == NoneType || a.Type.admits(v) || slices.ContainsFunc(a.Casts, func(t Type) bool { return t.admits(v) }) {
		return v
	}
	for _, t := range append([]Type{a.Type}, a.Casts...) {
		if t == FloatType && t.nearlyAdmits(v) {
			return Must(castItem(t, v))
		}
		misfit := func(item Value) bool { return !t.Elem().nearlyAdmits(item) }
		if t.IsSequence() && t.Elem() == FloatType && v.typ.IsSequence() && !slices.ContainsFunc(As[[]Value](v), misfit) {
			return Must(castItems(t, v))
		}
	}
	return v
}

func (a *API) noMatch(forms []form, r Request) error {
	name := a.Name
	if r.Method {
		name = "Tensor." + name
	}
	var candidates strings.Builder
	for _, f := range forms {
		args, m := f.bind(&r, nil)
		fmt.Fprintf(&candidates, "\n  %s(%s)\n    %s", name, f.parameters(), f.explain(m, &r, args))
	}
	if len(forms) == 0 {
		return ErrType.Errorf("%s: %w: the spec offers it only on the other interface", name, ErrNoMatch)
	}
	return ErrType.Errorf("%s: %w:%s", name, ErrNoMatch, &candidates)
}

func (f *form) explain(m mismatch, r *Request, args []Value) string {
	switch specs := f.Op.Args; m.why {
	case tooMany:
		if f.positional < len(f.order) && len(r.Args) <= len(f.order) {
			return specs[f.order[f.positional]].Name + " can be given only by keyword"
		}
		return fmt.Sprintf("takes at most %d args by position, not %d", f.positional-f.first, len(r.Args)-f.first)
	case unknownKeyword:
		return "has no arg named " + r.Keywords[m.index].Name
	case repeated:
		return specs[m.index].Name + " is given twice"
	case missing:
		return specs[m.index].Name + " is missing"
	default:
		return fmt.Sprintf("%s must be %s, not %s", specs[m.index].Name, specs[m.index].Accepts(), args[m.index].describe())
	}
}

// parameters spells the form's signature, without the receiver.
func (f *form) parameters() string {
	var params []string
	for place := f.first; place < len(f.order); place++ {
		spec := &f.Op.Args[f.order[place]]
		param := spec.Name + ": " + strings.ReplaceAll(spec.Accepts(), " or ", " | ")
		if spec.Default.typ != 0 {
			param += " = " + spec.Default.String()
		}
		if place == f.positional {
			param = "*, " + param
		} else if place == f.first && f.gathers {
			param = "*" + param
		}
		params = append(params, param)
	}
	return strings.Join(params, ", ")
}
