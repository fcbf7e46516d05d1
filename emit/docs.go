package emit

import (
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// argDoc returns an arg's doc and the rule for its shape, on one line, or "".
func argDoc(arg *opgen.Arg) string { return describe(arg.Doc, arg.Source.Shape) }

// returnDoc is argDoc for a result.
func returnDoc(r *opgen.Return) string {
	if r.InPlace != nil {
		return strings.TrimSpace(describe(r.Doc, "") + " It is " + r.InPlace.Name + ", changed in place.")
	}
	return describe(r.Doc, r.Source.Shape)
}

func describe(doc, shape string) string {
	switch {
	case opgen.IsIdentifier(shape):
		doc += " Shaped like " + shape + "."
	case shape != "":
		doc += " Shape " + shape + "."
	}
	return strings.Join(strings.Fields(doc), " ")
}

// Paragraphs joins the texts that are not empty with blank lines.
func Paragraphs(texts ...string) string {
	var joined strings.Builder
	for _, text := range texts {
		if text != "" && joined.Len() > 0 {
			joined.WriteString("\n\n")
		}
		joined.WriteString(text)
	}
	return joined.String()
}

// OperandDocs lists the args and results that have something to say, one line
// each, as "PREFIXname: text". The function name spells them for a language.
func OperandDocs(op *opgen.Op, prefix string, name func(string) string) (args, results string) {
	var argLines, resultLines []string
	for _, arg := range op.Args {
		if doc := argDoc(arg); doc != "" {
			argLines = append(argLines, prefix+name(arg.Name)+": "+doc)
		}
	}
	for _, r := range op.Returns {
		if doc := returnDoc(r); doc != "" {
			resultLines = append(resultLines, prefix+name(op.ParamName(r))+": "+doc)
		}
	}
	return strings.Join(argLines, "\n"), strings.Join(resultLines, "\n")
}

// Titled puts a title on the line above text, unless text is empty.
func Titled(title, text string) string {
	if text == "" {
		return ""
	}
	return title + "\n" + text
}
