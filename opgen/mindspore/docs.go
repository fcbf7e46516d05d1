package mindspore

import (
	"strings"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// A doc is a description that stands apart from the op or API that it is for.
type doc struct {
	subject opgen.Ident
	text    string
	folder  string
}

func readDoc(entry yamlfile.Node, folder string) doc {
	return doc{entry.Key, docText(entry.Fields("description").Require("description")), folder}
}

func docText(node yamlfile.Node) string {
	if node.IsNull() {
		return ""
	}
	return strings.TrimSpace(node.String())
}

func attachDocs(lib *opgen.Library, docs []doc, r *opgen.Report) {
	for _, d := range docs {
		var target *string
		kind, names := "API", apiNames
		switch op, api := lib.Op(d.subject.Name), findAPI(lib, d.subject.Name); {
		case d.folder == "function_doc" && api != nil:
			target = &api.FunctionDoc
		case d.folder == "method_doc" && api != nil:
			target = &api.MethodDoc
		case d.folder == "function_doc" || d.folder == "method_doc":
		case op != nil:
			target = &op.Manual
			if op.Doc == "" {
				op.Doc, _, _ = strings.Cut(d.text, "\n\n")
			}
		default:
			kind, names = "op", opNames
		}

		switch {
		case target == nil:
			warning := r.Warnf(d.subject.Pos, "this doc is for %s, but no %s has that name", d.subject.Name, kind).Hintf("rename or remove it")
			if near := opgen.NearMiss(d.subject.Name, names(lib)); near != "" {
				warning.Hintf("did you mean %q?", near)
			}
		case *target != "":
			r.Errorf(d.subject.Pos, "%s already has a doc", d.subject.Name).Hintf("remove one of them")
		default:
			*target = d.text
		}
	}
}

func opNames(lib *opgen.Library) []string {
	return opgen.OpNames(lib.Ops)
}

func apiNames(lib *opgen.Library) []string {
	return lists.Map(lib.APIs, func(api *opgen.API) string { return api.Name })
}
