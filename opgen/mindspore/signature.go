package mindspore

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// signature spells a call form as MindSpore's error messages do.
func signature(form *opgen.Overload, asMethod bool) string {
	var params []string
	keywordOnly := false
	for _, arg := range form.Params(asMethod) {
		name := arg.Name
		if arg == form.Variadic && len(params) == 0 {
			name = "*" + name
		}
		if !keywordOnly && slices.Contains(form.KeywordOnly, arg) {
			params, keywordOnly = append(params, "*"), true
		}
		if arg.Default != nil {
			name += "=" + shownDefault(arg)
		}
		params = append(params, shownTypes(arg)+" "+name)
	}
	return form.Op.Class.Name + "(" + strings.Join(params, ", ") + ")"
}

func shownTypes(arg *opgen.Arg) string {
	if h, ok := handlers[arg.Source.Handler]; ok {
		return h.shown
	}
	declared := arg.Source.Type
	if declared == "TypeId" {
		declared = "int"
	}
	return strings.Join(append([]string{declared}, arg.Source.Casts...), "|")
}

func shownDefault(arg *opgen.Arg) string {
	text := arg.Source.Default
	switch arg.Default.(type) {
	case opgen.Bool:
		return opgen.UpperCamel(text)
	case opgen.Float:
		if strings.HasSuffix(text, ".") {
			return text + "0"
		}
	}
	return text
}
