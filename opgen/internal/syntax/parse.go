// Package syntax parses the small Python-like expressions that specs hold in
// YAML scalars: defaults, labels, shape rules and gradient formulas.
package syntax

import (
	"fmt"
	"slices"
)

// Limits on an expression, far above real use.
const (
	MaxDepth  = 100
	MaxLength = 64 << 10
)

// A Kind is the form of a [Node].
type Kind uint8

// The kinds, with the fields that each uses.
const (
	Int       Kind = iota + 1 // Int; a minus sign before it is part of it
	Float                     // Float; likewise
	String                    // Text, unescaped
	Name                      // Text
	Attribute                 // Args[0].Text
	Call                      // Text(Args...); Text may be "a.b"
	Keyword                   // Text=Args[0], as an arg of a call
	If                        // Args[1] if Args[0] else Args[2]
	Index                     // Args[0][Args[1]]
	Negate                    // -Args[0]
	Binary                    // Args[0] Text Args[1]
	Tuple                     // (Args...)
	List                      // [Args...]
	Star                      // *Args[0], as an item
	Ellipsis                  // ...Args[0], as an item
)

// A Node is an expression, and the bytes of the text that it came from.
type Node struct {
	Kind       Kind
	Start, End int
	Text       string
	Int        int64
	Float      float64
	Args       []*Node
}

// An Error says where and why a text is not an expression.
type Error struct {
	Start, End int
	Message    string
}

func (e *Error) Error() string { return e.Message }

// Parse parses the whole of text as one expression.
func Parse(text string) (node *Node, err *Error) {
	if len(text) > MaxLength {
		return nil, &Error{Message: fmt.Sprintf("longer than the limit of %d bytes", MaxLength)}
	}
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if err, ours = r.(*Error); !ours {
				panic(r)
			}
			node = nil
		}
	}()
	p := parser{scanner: scanner{text: text}}
	p.next()
	node = p.expression()
	if p.token.kind != endToken {
		p.failf("unexpected %s", p.token)
	}
	return node, nil
}

type parser struct {
	scanner
	depth int
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"==", "!="}, {"+", "-"}, {"*", "/", "//", "%"}}

func (p *parser) deepen() {
	if p.depth++; p.depth > MaxDepth {
		p.failf("nested deeper than the limit of %d", MaxDepth)
	}
}

func (p *parser) expression() *Node {
	then := p.binary(0)
	if !p.accept("if") {
		return then
	}
	p.deepen()
	defer func() { p.depth-- }()
	condition := p.binary(0)
	p.require("else")
	return p.node(If, then.Start, "", condition, then, p.expression())
}

func (p *parser) binary(level int) *Node {
	if level == len(precedence) {
		return p.unary()
	}
	depth := p.depth
	left := p.binary(level + 1)
	for p.token.kind == symbolToken && slices.Contains(precedence[level], p.token.text) {
		p.deepen()
		operator := p.next().text
		left = p.node(Binary, left.Start, operator, left, p.binary(level+1))
	}
	p.depth = depth
	return left
}

func (p *parser) unary() *Node {
	depth, start := p.depth, p.token.start
	defer func() { p.depth = depth }()
	p.deepen()
	switch {
	case p.accept("+"):
		return p.unary()
	case !p.accept("-"):
		return p.postfix(p.primary())
	case p.token.kind == numberToken:
		return p.number(start, "-")
	}
	return p.node(Negate, start, "", p.unary())
}

func (p *parser) postfix(n *Node) *Node {
	for ; ; p.deepen() {
		switch {
		case n.Kind == Name && p.accept("("):
			args, _ := p.items(")")
			n = p.node(Call, n.Start, n.Text, args...)
		case n.Kind == Attribute && n.Args[0].Kind == Name && p.accept("("):
			args, _ := p.items(")")
			n = p.node(Call, n.Start, n.Args[0].Text+"."+n.Text, args...)
		case p.accept("["):
			index := p.expression()
			p.require("]")
			n = p.node(Index, n.Start, "", n, index)
		case p.accept("."):
			if p.token.kind != nameToken {
				p.failf("expected a name, found %s", p.token)
			}
			n = p.node(Attribute, n.Start, p.next().text, n)
		default:
			return n
		}
	}
}

func (p *parser) primary() *Node {
	start := p.token.start
	switch {
	case p.token.kind == numberToken:
		return p.number(start, "")
	case p.token.kind == stringToken:
		return p.node(String, start, p.next().text)
	case p.token.kind == nameToken:
		return p.node(Name, start, p.next().text)
	case p.accept("["):
		items, _ := p.items("]")
		return p.node(List, start, "", items...)
	case p.accept("("):
		items, comma := p.items(")")
		if len(items) == 1 && !comma && items[0].Kind < Star {
			items[0].Start, items[0].End = start, p.consumed
			return items[0]
		}
		return p.node(Tuple, start, "", items...)
	}
	p.failf("expected a value, found %s", p.token)
	return nil
}

// items parses up to the closing bracket, and reports whether it met a comma.
func (p *parser) items(closing string) (items []*Node, comma bool) {
	for !p.accept(closing) {
		switch start := p.token.start; {
		case p.accept("*"):
			items = append(items, p.node(Star, start, "", p.unary()))
		case p.accept("..."):
			items = append(items, p.node(Ellipsis, start, "", p.unary()))
		default:
			item := p.expression()
			if item.Kind == Name && p.accept("=") {
				item = p.node(Keyword, start, item.Text, p.expression())
			}
			items = append(items, item)
		}
		if !p.accept(",") {
			p.require(closing)
			break
		}
		comma = true
	}
	return items, comma
}

// node returns a node that ends with the last token taken.
func (p *parser) node(kind Kind, start int, text string, args ...*Node) *Node {
	return &Node{Kind: kind, Start: start, End: p.consumed, Text: text, Args: args}
}

func (p *parser) accept(symbol string) bool {
	if p.token.kind == stringToken || p.token.text != symbol {
		return false
	}
	p.next()
	return true
}

func (p *parser) require(symbol string) {
	if !p.accept(symbol) {
		p.failf("expected %q, found %s", symbol, p.token)
	}
}
