package doctarget

import (
	"bytes"
	"regexp"
	"strings"
)

// A page is blocks of Markdown, with a blank line between them. An empty one is left out.
type page struct{ bytes.Buffer }

func (p *page) block(markdown string) {
	if markdown == "" {
		return
	}
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.WriteString(markdown + "\n")
}

func (p *page) fenced(language, source string) {
	if source = strings.TrimSpace(source); source != "" {
		fence := backticksAround(source, 3)
		p.block(fence + language + "\n" + source + "\n" + fence)
	}
}

func (p *page) table(head []string, rows [][]string) {
	if rows == nil {
		return
	}
	row := func(cells []string) string {
		line := "|"
		for _, cell := range cells {
			line += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
		}
		return line
	}
	lines := []string{row(head), "|" + strings.Repeat("---|", len(head))}
	for _, cells := range rows {
		lines = append(lines, row(cells))
	}
	p.block(strings.Join(lines, "\n"))
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&~$]|^[-+#=:]|^\\d+[.)]")

// text returns one line that shows as it is written.
func text(plain string) string {
	return markup.ReplaceAllStringFunc(oneLine(plain), func(found string) string {
		return found[:len(found)-1] + `\` + found[len(found)-1:]
	})
}

func code(source string) string {
	source = oneLine(source)
	if ticks := backticksAround(source, 1); len(ticks) > 1 {
		return ticks + " " + source + " " + ticks
	} else if source != "" {
		return ticks + source + ticks
	}
	return ""
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// backticksAround returns a run of at least so many, which the text does not have.
func backticksAround(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
