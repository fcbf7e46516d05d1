// Package layout is what the printers share: indentation, line breaks in
// bracketed lists, and text that is safe in a comment.
package layout

import "strings"

// Width is the length that printers keep lines within, where they can.
const Width = 100

// A Printer builds source text line by line.
type Printer struct {
	// TrailingComma ends the last item of a list that has one item a line.
	TrailingComma bool

	text      []byte
	lineStart int
	indent    int
	flat      bool // lists stay on their line, because Fit is trying that
}

// Bytes returns the text so far.
func (p *Printer) Bytes() []byte { return p.text }

// Write adds text, which has no line break, to the current line.
func (p *Printer) Write(texts ...string) {
	for _, text := range texts {
		if len(p.text) == p.lineStart && text != "" {
			for range p.indent {
				p.text = append(p.text, ' ')
			}
		}
		p.text = append(p.text, text...)
	}
}

// Line writes texts and ends the line.
func (p *Printer) Line(texts ...string) {
	p.Write(texts...)
	p.text = append(p.text, '\n')
	p.lineStart = len(p.text)
}

// Indented runs body with its lines moved right.
func (p *Printer) Indented(columns int, body func()) {
	p.indent += columns
	body()
	p.indent -= columns
}

// Fit runs body with every list on one line. If that line is too long, it takes
// the text back and runs body again, with the outermost lists broken.
func (p *Printer) Fit(body func()) {
	if p.flat || !p.tryFlat(body) {
		body()
	}
}

func (p *Printer) tryFlat(body func()) bool {
	mark, lineStart := len(p.text), p.lineStart
	p.flat = true
	body()
	p.flat = false
	if len(p.text)-p.lineStart < Width { // leaves room for a comma
		return true
	}
	p.text, p.lineStart = p.text[:mark], lineStart
	return false
}

// IsFlat reports whether lists stay on their line for now.
func (p *Printer) IsFlat() bool { return p.flat }

// Inline runs body with every list on one line, however long.
func (p *Printer) Inline(body func()) { p.with(true, body) }

// Broken runs body, which prints whole lines, free of any Fit around it.
func (p *Printer) Broken(body func()) { p.with(false, body) }

func (p *Printer) with(flat bool, body func()) {
	was := p.flat
	p.flat = flat
	body()
	p.flat = was
}

// List prints n items between brackets. Broken, they take one line together if
// they fit and together allows it, and otherwise one line each.
func (p *Printer) List(open, closing string, n int, together bool, item func(i int)) {
	joined := func() {
		for i := range n {
			if i > 0 {
				p.Write(", ")
			}
			item(i)
		}
	}
	if p.flat || n == 0 {
		p.Write(open)
		joined()
		p.Write(closing)
		return
	}
	p.Line(open)
	p.Indented(4, func() {
		if together && p.tryFlat(joined) {
			p.Line()
			return
		}
		for i := range n {
			p.Fit(func() { item(i) })
			if i < n-1 || p.TrailingComma {
				p.Write(",")
			}
			p.Line()
		}
	})
	p.Write(closing)
}

// Set returns the words of a text as a set.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
