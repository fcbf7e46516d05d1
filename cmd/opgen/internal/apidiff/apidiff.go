// Package apidiff is "opgen diff": it says what changed between two versions of a library,
// and in which languages a caller that worked may now fail or get another result.
package apidiff

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/goopgen/go-opgen/opgen"
)

// Languages is a set of them.
type Languages uint8

// The languages, in the order of languageNames.
const (
	Go Languages = 1 << iota
	Cpp
	Python

	none     Languages = 0
	compiled           = Go | Cpp
	all                = compiled | Python
)

var languageNames = []string{"Go", "C++", "Python"}

// when returns l if the condition holds.
func (l Languages) when(condition bool) Languages {
	if condition {
		return l
	}
	return none
}

// A Version is a library, with its names if a config gives them.
type Version struct {
	*opgen.Library
	Name, GoPackage string
}

// A Change is one difference.
type Change struct {
	Subject string // an op, an API, or the library
	What    string
	Breaks  Languages
}

// Changes are in the order of their subjects: the library, its ops, then its APIs.
type Changes []Change

// Compare lists all differences that a caller or a kernel's author could notice.
func Compare(before, after Version) Changes {
	d := differ{subject: "library", reach: all}
	if before.Name != "" && after.Name != "" {
		d.value(Cpp|Python, "name", before.Name, after.Name)
		d.value(Go, "Go package", before.GoPackage, after.GoPackage)
	}
	for _, ops := range paired(before.Callable(), after.Callable(), func(op *opgen.Op) string { return op.Name }) {
		if d.subject = ops.name; d.both(all, ops.before != nil, ops.after != nil) {
			d.op(ops.before, ops.after)
		}
	}
	for _, apis := range paired(before.APIs, after.APIs, func(api *opgen.API) string { return api.Name }) {
		if d.subject = "API " + apis.name; d.both(Go|Python, apis.before != nil, apis.after != nil) {
			d.api(apis.before, apis.after)
		}
	}
	return d.changes
}

type pair[T any] struct {
	name          string
	before, after *T
}

// paired matches items by name, and sorts the pairs by it.
func paired[T any](before, after []*T, name func(*T) string) []*pair[T] {
	byName := map[string]*pair[T]{}
	for i, item := range slices.Concat(before, after) {
		if byName[name(item)] == nil {
			byName[name(item)] = &pair[T]{name: name(item)}
		}
		if p := byName[name(item)]; i < len(before) {
			p.before = item
		} else {
			p.after = item
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *pair[T]) int { return strings.Compare(a.name, b.name) })
}

type differ struct {
	changes Changes
	subject string
	reach   Languages // those that have the subject at all
}

func (d *differ) note(breaks Languages, format string, args ...any) {
	d.changes = append(d.changes, Change{d.subject, fmt.Sprintf(format, args...), breaks & d.reach})
}

// both reports whether the subject is in both versions, and notes if it is not.
func (d *differ) both(callers Languages, before, after bool) bool {
	if !before {
		d.note(none, "added")
	} else if !after {
		d.note(callers, "removed")
	}
	return before && after
}

// value notes a change of something that is spelled as text. The empty text stands for none.
func (d *differ) value(breaks Languages, what, before, after string) {
	switch {
	case before == after:
	case before == "":
		d.note(breaks, "%s is now %s", what, after)
	case after == "":
		d.note(breaks, "%s is no longer %s", what, before)
	default:
		d.note(breaks, "%s changes from %s to %s", what, before, after)
	}
}

// flag notes that something has become true or false.
func (d *differ) flag(ifSet, ifCleared Languages, who, what string, before, after bool) {
	if !before && after {
		d.note(ifSet, "%s is now %s", who, what)
	} else if before && !after {
		d.note(ifCleared, "%s is no longer %s", who, what)
	}
}

// offers notes what has left or joined a set that callers choose from.
func (d *differ) offers(breaks Languages, who, verb string, before, after []string) {
	without := func(list, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) }), ", ")
	}
	if lost := without(before, after); lost != "" {
		d.note(breaks, "%s no longer %s %s", who, verb, lost)
	}
	if gained := without(after, before); gained != "" {
		d.note(none, "%s now also %s %s", who, verb, gained)
	}
}

// Breaking counts the changes that break callers in some language.
func (changes Changes) Breaking() (count int) {
	for _, c := range changes {
		if c.Breaks != none {
			count++
		}
	}
	return count
}

func (c Change) verdict(language int) string {
	if c.Breaks&(1<<language) != 0 {
		return "breaking"
	}
	return "compatible"
}

// WriteTable writes nothing if there is no change.
func (changes Changes) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, c := range changes {
		if i == 0 {
			fmt.Fprintln(table, strings.Join(languageNames, "\t")+"\tChange")
		}
		for language := range languageNames {
			fmt.Fprint(table, c.verdict(language), "\t")
		}
		fmt.Fprintf(table, "%s: %s\n", c.Subject, strings.Join(strings.Fields(c.What), " "))
	}
	return table.Flush()
}

// WriteJSON writes a line for each change.
func (changes Changes) WriteJSON(w io.Writer) error {
	for _, c := range changes {
		line := map[string]string{"subject": c.Subject, "change": c.What, "go": c.verdict(0), "cpp": c.verdict(1), "python": c.verdict(2)}
		if err := json.NewEncoder(w).Encode(line); err != nil {
			return err
		}
	}
	return nil
}
