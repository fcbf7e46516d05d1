package gotarget

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/emit/internal/layout"
)

// document adds the doc comment of the declaration that comes next.
func document(g *jen.Group, text string) {
	for _, line := range layout.CommentLines(text, layout.Width-4) {
		// gofmt and vet would take this line for a build constraint.
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "+build") {
			line = `\` + trimmed
		}
		// With its own marker, jennifer leaves the line as it is.
		g.Comment(strings.TrimRight("// "+line, " "))
	}
}

// remark returns a comment for the end of a line.
func remark(text string) jen.Code {
	return jen.Comment("// " + strings.Join(layout.CommentLines(text, layout.Width), " "))
}
