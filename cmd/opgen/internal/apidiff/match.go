package apidiff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// A match is two versions of an op, and which arg has become which.
type match struct {
	before, after side
	became        map[*opgen.Arg]*opgen.Arg
}

// A side is one version of an op. It spells what refers to an arg or an axis so that a new name makes no difference.
type side struct {
	*opgen.Op
	names map[*opgen.Arg]string // the later name of each arg that has one
	axes  map[string]string     // where a name in a pattern is first bound
}

// newMatch takes an arg for renamed if a new one of its type has its place.
func newMatch(before, after *opgen.Op) match {
	m := match{side{before, map[*opgen.Arg]string{}, nil}, side{after, nil, nil}, map[*opgen.Arg]*opgen.Arg{}}
	for i, arg := range before.Args {
		now := after.Arg(arg.Name)
		if now == nil && i < len(after.Args) && before.Arg(after.Args[i].Name) == nil && after.Args[i].Type == arg.Type {
			now = after.Args[i]
		}
		if now != nil {
			m.became[arg], m.before.names[arg] = now, now.Name
		}
	}
	m.before.axes, m.after.axes = m.before.bindings(), m.after.bindings()
	return m
}

func (s side) name(arg *opgen.Arg) string {
	if arg == nil {
		return ""
	}
	return cmp.Or(s.names[arg], arg.Name)
}

func (s side) bindings() map[string]string {
	places := map[string]string{}
	for _, arg := range s.Args {
		if arg.Shape == nil || arg.Shape.Form != opgen.ListForm {
			continue
		}
		for i, item := range arg.Shape.Args {
			if item.Form != opgen.CallForm && places[item.Name] == "" {
				places[item.Name] = s.name(arg) + "." + strconv.Itoa(i)
			}
		}
	}
	return places
}

func (s side) rule(e *opgen.Expr) string {
	if e == nil {
		return ""
	}
	name := e.Name
	if e.Form != opgen.CallForm && name != "" {
		name = s.axes[name]
	}
	return fmt.Sprint(e.Form, e.Int, " ", name, " ", s.name(e.Arg), lists.Map(e.Args, s.rule))
}

// distinct marks a rule whose text is the same, but whose names now stand for other axes.
func distinct(now, old string) string {
	if now == old {
		return now + " of other axes"
	}
	return now
}

// constant spells equal values alike, however their specs do.
func constant(v opgen.Value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case opgen.None:
		return "None"
	case opgen.String:
		return strconv.Quote(string(v))
	case *opgen.Sequence:
		return "(" + strings.Join(lists.Map(v.Items, constant), ", ") + ")"
	}
	return fmt.Sprint(v)
}

// keepsPlaces reports whether every arg that passes a test in the old version has the same place among such args in the new.
func (m match) keepsPlaces(test func(*opgen.Arg) bool) bool {
	var places []int
	for _, arg := range m.before.Args {
		if now := m.became[arg]; now != nil && test(arg) && test(now) {
			places = append(places, now.Index)
		}
	}
	return slices.IsSorted(places)
}
