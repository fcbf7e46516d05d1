package opgen

import (
	"cmp"
	"path"
	"slices"

	"github.com/goopgen/go-opgen/internal/lists"
)

// A Selection narrows a library to some of its ops. Its patterns are those of
// [path.Match], and match the names of ops and APIs.
type Selection struct {
	Include []Ident // none means all
	Exclude []Ident
}

// Select marks the ops that are not wanted as left out, and drops the APIs that would lack one.
// It keeps all that a wanted op needs: the ops that its formulas call, and the other overloads
// of its APIs. The formulas must have been linked.
func (l *Library) Select(s Selection, r *Report) {
	if len(s.Include) == 0 && len(s.Exclude) == 0 || !l.checkPatterns(s, r) {
		return
	}
	wanted := func(name string) bool {
		return (len(s.Include) == 0 || matching(s.Include, name) != nil) && matching(s.Exclude, name) == nil
	}
	kept := map[*Op]bool{}
	var keep func(op *Op, needer string)
	keep = func(op *Op, needer string) {
		if kept[op] {
			return
		}
		if pattern := matching(s.Exclude, op.Name); pattern != nil && !op.Deprecated {
			r.Warnf(pattern.Pos, "%s is excluded, but stays, since %s needs it", op.Name, needer).Hintf("exclude that too")
		}
		kept[op] = true
		for _, called := range op.calledOps() {
			keep(called, "a formula of "+op.Name)
		}
	}

	for _, op := range l.Ops {
		if !op.Deprecated && wanted(op.Name) {
			keep(op, "")
		}
	}
	excluded := func(api *API) bool {
		return matching(s.Exclude, api.Name) != nil || matching(s.Exclude, cmp.Or(api.AliasOf, api).Name) != nil
	}
	for _, api := range l.APIs {
		named := matching(s.Include, api.Name) != nil
		if !excluded(api) && (named || slices.ContainsFunc(api.Overloads, func(o *Overload) bool { return !o.Op.Deprecated && wanted(o.Op.Name) })) {
			for _, overload := range api.Overloads {
				keep(overload.Op, "the API "+api.Name)
			}
		}
	}
	l.leaveOut(kept, func(api *API) bool {
		onlyOld := !slices.ContainsFunc(api.Overloads, func(o *Overload) bool { return !o.Op.Deprecated })
		return excluded(api) || slices.ContainsFunc(api.Overloads, func(o *Overload) bool {
			return !kept[o.Op] && (!o.Op.Deprecated || onlyOld && len(s.Include) > 0)
		})
	})
	if len(l.Callable()) == 0 {
		r.Errorf(slices.Concat(s.Exclude, s.Include)[0].Pos, "include and exclude leave no op").Hintf("widen them")
	}
}

func (l *Library) leaveOut(kept map[*Op]bool, dropped func(*API) bool) {
	for _, api := range l.APIs {
		api.Aliases = slices.DeleteFunc(api.Aliases, dropped)
	}
	l.APIs = slices.DeleteFunc(l.APIs, dropped)
	for _, op := range l.Ops {
		op.LeftOut = !kept[op]
	}
	for _, api := range l.APIs {
		for _, overload := range api.Overloads {
			overload.Op.LeftOut = false // an old call form stays with its API
		}
	}
	l.numberGradientSlots()
}

// matching returns the first pattern that a name matches, or nil.
func matching(patterns []Ident, name string) *Ident {
	for i, pattern := range patterns {
		if matches, _ := path.Match(pattern.Name, name); matches {
			return &patterns[i]
		}
	}
	return nil
}

func (l *Library) checkPatterns(s Selection, r *Report) (ok bool) {
	names := append(OpNames(l.Callable()), lists.Map(l.APIs, func(api *API) string { return api.Name })...)
	ok = true
	for _, pattern := range slices.Concat(s.Include, s.Exclude) {
		if _, err := path.Match(pattern.Name, ""); err != nil {
			r.Errorf(pattern.Pos, "%q is not a pattern", pattern.Name).Hintf("write a name, with * for any text")
		} else if !slices.ContainsFunc(names, func(name string) bool { return matching([]Ident{pattern}, name) != nil }) {
			r.Errorf(pattern.Pos, "%q matches no op or API", pattern.Name).Suggest(pattern.Name, names)
		} else {
			continue
		}
		ok = false
	}
	return ok
}

// calledOps returns the ops of its own library that the op's formulas call.
func (op *Op) calledOps() (ops []*Op) {
	visit := func(f, _ *Formula) {
		if f.Form == OpCall && f.Library == nil {
			ops = append(ops, f.Op)
		}
	}
	op.Body.Walk(visit)
	for _, grad := range op.Grads {
		grad.Formula.Walk(visit)
	}
	return ops
}
