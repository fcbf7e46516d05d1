package yamlfile

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/goopgen/go-opgen/opgen"
)

// Entries returns the values of a mapping in order, with merge keys applied and
// repeated keys kept. An empty value counts as an empty mapping.
func (n Node) Entries() []Node {
	if !n.IsMapping() {
		if n.Exists() && !n.IsNull() {
			n.wrongKind("a mapping", `write "key: value" lines, indented, with a space after each colon`)
		}
		return nil
	}
	entries := make([]Node, 0, len(n.node.Content)/2)
	var merged []Node
	for pair := range slices.Chunk(n.node.Content, 2) {
		key, value := n.at(pair[0]), n.at(pair[1])
		if !key.is(yaml.ScalarNode) {
			n.report.Errorf(key.Pos(), "a key must be a name").Hintf("remove the brackets")
			continue
		}
		value.Key = opgen.Ident{Name: key.node.Value, Pos: key.Pos()}
		if key.node.Tag != "!!merge" {
			entries = append(entries, value)
			continue
		}
		for _, source := range value.Items() {
			merged = append(merged, source.Entries()...)
		}
	}
	if merged == nil {
		return entries
	}
	return merge(merged, entries)
}

// merge puts the merged keys first, and lets a mapping's own keys replace them.
// Among merged keys, the first wins.
func merge(merged, own []Node) []Node {
	var entries []Node
	replaceable := map[string]int{}
	for _, entry := range merged {
		if _, seen := replaceable[entry.Key.Name]; !seen {
			replaceable[entry.Key.Name] = len(entries)
			entries = append(entries, entry)
		}
	}
	for _, entry := range own {
		if i, ok := replaceable[entry.Key.Name]; ok {
			entries[i] = entry
			delete(replaceable, entry.Key.Name)
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Has reports whether n is a mapping with the key.
func (n Node) Has(key string) bool {
	if !n.IsMapping() {
		return false
	}
	for pair := range slices.Chunk(n.node.Content, 2) {
		if name := n.at(pair[0]).node; name.Tag == "!!merge" {
			return slices.ContainsFunc(n.Entries(), func(e Node) bool { return e.Key.Name == key })
		} else if name.Value == key {
			return true
		}
	}
	return false
}

// Fields is a mapping whose keys are from a fixed set.
type Fields struct {
	owner   Node
	entries []Node
}

// Fields reads a mapping of known keys. A near miss of a known key is an error.
// Any other unknown key is a warning, and so is a repeated one, whose last
// value counts.
func (n Node) Fields(known ...string) Fields {
	f := Fields{owner: n, entries: n.Entries()}
	first := make([]*opgen.Pos, len(known))
	for i, entry := range f.entries {
		key := entry.Key
		if k := slices.Index(known, key.Name); k >= 0 {
			if first[k] != nil {
				n.report.Warnf(key.Pos, "%s is repeated; this one replaces that of line %d", key.Name, first[k].Line).Hintf("remove one of them")
			}
			first[k] = &f.entries[i].Key.Pos
		} else if near := opgen.NearMiss(key.Name, known); near != "" {
			n.report.Errorf(key.Pos, "unknown key %q", key.Name).Suggest(key.Name, known)
			if !f.Get(near).Exists() { // read it as meant, to find the problems within it too
				f.entries[i].Key.Name = near
			}
		} else if n.node.Style&yaml.FlowStyle != 0 && entry.IsNull() {
			n.report.Errorf(key.Pos, "%q is read as a key, because a comma ends the value before it", key.Name).
				Hintf("inside { }, put text that has commas in quotes")
		} else {
			n.report.Warnf(key.Pos, "unknown key %q is ignored", key.Name).Suggest(key.Name, known)
		}
	}
	return f
}

// Named says what to call the mapping, for one that is an item of a list and has its name inside.
func (f Fields) Named(name opgen.Ident) Fields {
	f.owner.Key = name
	return f
}

// Get returns the value of a key, or the zero Node.
func (f Fields) Get(key string) Node {
	for i := len(f.entries) - 1; i >= 0; i-- {
		if f.entries[i].Key.Name == key {
			return f.entries[i]
		}
	}
	return Node{}
}

// Require is Get for a key that must be there.
func (f Fields) Require(key string) Node {
	value := f.Get(key)
	if !value.Exists() && (f.owner.IsMapping() || f.owner.IsNull()) {
		owner := f.owner.Key
		if owner.Pos.File == nil {
			owner = opgen.Ident{Name: "the file", Pos: f.owner.Pos()}
		}
		f.owner.report.Errorf(owner.Pos, "%s has no %s", owner.Name, key).Hintf("add the key %q", key)
	}
	return value
}
