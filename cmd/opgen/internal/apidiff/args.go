package apidiff

import (
	"maps"
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// Go passes required args by position and the others by name, C++ passes all by position, and Python either way.

func (d *differ) args(before, after *opgen.Op) match {
	m := newMatch(before, after)
	for _, arg := range before.Args {
		if m.became[arg] == nil {
			d.note(all, "arg %s is removed", arg.Name)
		}
	}
	kept := slices.Collect(maps.Values(m.became))
	for _, arg := range after.Args {
		isLast := !slices.ContainsFunc(kept, func(other *opgen.Arg) bool { return other.Index > arg.Index })
		switch {
		case slices.Contains(kept, arg):
		case arg.Default == nil:
			d.note(all, "arg %s is added, with no default", arg.Name)
		case isLast:
			d.note(none, "arg %s is added", arg.Name)
		default:
			d.note(Cpp|Python, "arg %s is added before others", arg.Name)
		}
	}
	if !m.keepsPlaces(func(*opgen.Arg) bool { return true }) {
		d.note(Cpp|Python|Go.when(!m.keepsPlaces(func(arg *opgen.Arg) bool { return arg.Default == nil })), "its args are in another order")
	}
	for _, arg := range before.Args {
		if now := m.became[arg]; now != nil {
			d.arg(m, arg, now)
		}
	}
	return m
}

func (d *differ) arg(m match, old, now *opgen.Arg) {
	who := "arg " + now.Name
	if isEnum := old.Values != nil; old.Name != now.Name {
		d.note(Python|Go.when(old.Default != nil)|compiled.when(isEnum), "arg %s is renamed to %s", old.Name, now.Name)
	}
	if old.Type == now.Type {
		d.offers(Python|Cpp.when(old.TakesNumber() && !now.TakesNumber()), who, "takes", accepted(old), accepted(now))
	} else {
		narrower := slices.ContainsFunc(accepted(old), func(t string) bool { return !slices.Contains(accepted(now), t) })
		d.value(compiled.when(!sameWhenCompiled(old.Type, now.Type))|Python.when(narrower), "the type of "+who, old.Type.String(), now.Type.String())
	}

	if old.Default == nil && now.Default != nil {
		d.note(Go, "%s now has a default, and so is among Go's options", who)
	} else {
		d.value(all, "the default of "+who, constant(old.Default), constant(now.Default))
	}
	if d.flag(all, compiled, who, "an enum", old.Values != nil, now.Values != nil); old.Values != nil && now.Values != nil {
		d.offers(all, who, "may be", opgen.Names(old.Values), opgen.Names(now.Values))
	}
	if old.Handler != now.Handler {
		d.value(all.when(old.Handler != 0 && (old.Handler != opgen.Pair || now.Handler != opgen.LastPair)), "the handler of "+who, old.Source.Handler, now.Source.Handler)
	}
	inClass := Python.when(!m.before.NoClass)
	d.flag(inClass, inClass, who, "passed to the primitive's __init__", old.PrimInit, now.PrimInit)
	d.flag(all, all, who, "written in place", old.Written, now.Written)
	if old.Type.Kind == opgen.TensorKind && now.Type.Kind == opgen.TensorKind {
		d.tensorArg(m, old, now, who)
	}
}

func (d *differ) tensorArg(m match, old, now *opgen.Arg, who string) {
	if m.before.rule(old.Shape) != m.after.rule(now.Shape) {
		d.value(all.when(now.Shape != nil), "the shape of "+who, old.Source.Shape, distinct(now.Source.Shape, old.Source.Shape))
	}
	// What follows from the op's own elements has been noted there.
	if m.before.followsKey(old) && m.after.followsKey(now) {
		return
	}
	d.offers(all, who, "holds", m.before.elementsOf(old), m.after.elementsOf(now))
	d.value(all.when(now.Like != nil), "the element type of "+who, m.before.likeness(old), m.after.likeness(now))
}

func (s side) followsKey(arg *opgen.Arg) bool {
	return !arg.AnyElement && (arg.Elements == nil || slices.Equal(arg.Elements, s.Elements)) && (arg.Like == nil || arg.Like == s.Key)
}

func (s side) elementsOf(arg *opgen.Arg) []string {
	if arg.Elements == nil && !arg.AnyElement {
		return elementNames(s.Elements)
	}
	return elementNames(arg.Elements)
}

func (s side) likeness(arg *opgen.Arg) string {
	if arg.Like == nil {
		return ""
	}
	return "that of " + s.name(arg.Like)
}

// sameWhenCompiled is true of a tuple and a list, which only Python tells apart.
func sameWhenCompiled(a, b opgen.Type) bool {
	return a.Kind == b.Kind && a.IsSequence() == b.IsSequence()
}

// accepted lists the types that Python may pass, with those that a wider one stands for.
func accepted(arg *opgen.Arg) (names []string) {
	for _, t := range opgen.Types() {
		covers := func(by opgen.Type) bool {
			isNumber := t.Kind >= opgen.BoolKind && t.Kind <= opgen.NumberKind
			sameKind := by.Kind == t.Kind || by.Kind == opgen.AnyKind || by.Kind == opgen.NumberKind && isNumber
			return by == opgen.AnyKind.Type() || sameKind && (by.Container == t.Container || by == arg.Type && by.Container == opgen.InList && t.IsSequence())
		}
		if t.Kind != opgen.NumberKind && (covers(arg.Type) || slices.ContainsFunc(arg.Casts, covers)) {
			names = append(names, t.String())
		}
	}
	return names
}
