package yamlfile

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/goopgen/go-opgen/opgen"
)

// A Node is a YAML value with aliases resolved. Its methods report a value of
// the wrong kind and return a zero value, so a reader can carry on and find
// every problem. The zero Node is a key that is absent, and reports nothing.
type Node struct {
	// Key is the key that holds the value. The items of a list share its key.
	Key opgen.Ident

	node   *yaml.Node
	file   *opgen.File
	report *opgen.Report
}

func (n Node) at(node *yaml.Node) Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	n.node = node
	return n
}

// Exists reports whether the key was there.
func (n Node) Exists() bool { return n.node != nil }

// IsNull reports whether the key was there with no value.
func (n Node) IsNull() bool { return n.is(yaml.ScalarNode) && n.node.Tag == "!!null" }

// IsScalar reports whether n is text, a number or a bool.
func (n Node) IsScalar() bool { return n.is(yaml.ScalarNode) && !n.IsNull() }

// IsList reports whether n is a list.
func (n Node) IsList() bool { return n.is(yaml.SequenceNode) }

// IsMapping reports whether n is a mapping.
func (n Node) IsMapping() bool { return n.is(yaml.MappingNode) }

func (n Node) is(kind yaml.Kind) bool { return n.node != nil && n.node.Kind == kind }

// Pos returns where the value stands; for text in quotes, within them.
func (n Node) Pos() opgen.Pos {
	if n.node == nil || n.IsNull() && n.node.Value == "" && n.Key.Pos.File != nil {
		return n.Key.Pos
	}
	pos := opgen.Pos{File: n.file, Line: n.node.Line, Col: n.node.Column, Width: utf8.RuneCountInString(n.node.Value)}
	switch {
	case n.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || n.node.Anchor != "":
		pos.Width = 0
	case n.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		pos.Col++
	}
	return pos
}

func (n Node) wrongKind(want, example string) {
	found := "text"
	switch {
	case n.IsNull():
		found = "empty"
	case n.IsList():
		found = "a list"
	case n.IsMapping():
		found = "a mapping"
	}
	subject := n.Key.Name
	if n.Key.Pos.File == nil {
		subject = "the top level"
	}
	n.report.Errorf(n.Pos(), "%s must be %s, but it is %s", subject, want, found).Hintf("%s", example)
}

// Text returns a scalar as it was written, whatever type YAML would give it.
func (n Node) Text() (text opgen.Ident, ok bool) {
	if n.IsScalar() {
		return opgen.Ident{Name: n.node.Value, Pos: n.Pos()}, true
	}
	if n.Exists() {
		n.wrongKind("one value", "write it after the colon; put text that has a colon or bracket in quotes")
	}
	return opgen.Ident{}, false
}

// String returns the text of a scalar, or "".
func (n Node) String() string {
	text, _ := n.Text()
	return text.Name
}

// Expression returns a scalar's text, or a list spelled as Python would.
func (n Node) Expression() (text opgen.Ident, ok bool) {
	if !n.IsList() {
		return n.Text()
	}
	var items []string
	for _, item := range n.node.Content {
		part, ok := n.at(item).Text()
		if !ok {
			return opgen.Ident{}, false
		}
		items = append(items, part.Name)
	}
	text = opgen.Ident{Name: "[" + strings.Join(items, ", ") + "]", Pos: n.Pos()}
	if strings.Contains(n.file.Line(text.Pos.Line), text.Name) {
		text.Pos.Width = utf8.RuneCountInString(text.Name)
	}
	return text, true
}

// Bool returns a truth value, or fallback if the key is absent.
func (n Node) Bool(fallback bool) bool {
	text, ok := n.Text()
	if !ok {
		return fallback
	}
	switch strings.ToLower(text.Name) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	}
	n.report.Errorf(text.Pos, "%s must be true or false, not %q", n.Key.Name, text.Name).Suggest(text.Name, []string{"true", "false"})
	return fallback
}

// Items returns the items of a list. Any other value counts as a list of one.
func (n Node) Items() []Node {
	if !n.Exists() {
		return nil
	}
	if !n.IsList() {
		return []Node{n}
	}
	items := make([]Node, len(n.node.Content))
	for i, item := range n.node.Content {
		items[i] = n.at(item)
	}
	return items
}

// Texts returns the scalars of a list, or the one scalar that n is.
func (n Node) Texts() []opgen.Ident {
	var texts []opgen.Ident
	for _, item := range n.Items() {
		if text, ok := item.Text(); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Names returns the scalars of a list, or the parts of a scalar between commas.
func (n Node) Names() []opgen.Ident {
	if n.IsScalar() {
		text, _ := n.Text()
		return SplitNames(text)
	}
	return n.Texts()
}

// SplitNames returns the parts of text between commas, without blanks.
func SplitNames(text opgen.Ident) []opgen.Ident {
	var names []opgen.Ident
	offset := 0
	for part := range strings.SplitSeq(text.Name, ",") {
		if name := strings.TrimSpace(part); name != "" {
			start := offset + strings.Index(part, name)
			names = append(names, text.Slice(start, start+len(name)))
		}
		offset += len(part) + 1
	}
	return names
}
