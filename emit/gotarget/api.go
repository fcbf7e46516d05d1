package gotarget

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// declareAPIs declares the tables by which the runtime picks overloads.
func declareAPIs(f *jen.File, lib *opgen.Library) {
	apis := slices.DeleteFunc(slices.Clone(lib.APIs), func(api *opgen.API) bool { return api.AliasOf != nil })
	f.Var().Id("_").Op("=").Id(libraryVar).Dot("DefineAPIs").
		Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, lists.Map(apis, apiTable)...)
}

func apiTable(api *opgen.API) jen.Code {
	var table fields
	table.set("Name", jen.Lit(api.Name))
	table.setList("Aliases", jen.String(), lists.Map(api.Aliases, func(alias *opgen.API) jen.Code { return jen.Lit(alias.Name) }))
	table.set("Overloads", jen.Index().Add(rt("Overload"), rows(lists.Map(api.Overloads, overloadRow)...)))
	return jen.Op("&").Add(rt("API")).Values(table...)
}

func overloadRow(o *opgen.Overload) jen.Code {
	var row fields
	if o.Op.Deprecated {
		var form fields
		form.set("Name", jen.Lit(o.Op.Name))
		form.set("Args", jen.Index().Add(rt("Arg"), rows(lists.Map(o.Op.Args, argRow)...)))
		row.set("Op", jen.Op("&").Add(rt("Op")).Values(form...))
	} else {
		row.set("Op", jen.Id(tableName(o.Op)))
	}
	row.setFlag("Function", o.AsFunction)
	if o.AsMethod {
		row.setArg("Receiver", o.Receiver)
	}
	if len(o.KeywordOnly) > 0 {
		row.setArg("KeywordOnly", o.Op.Args[len(o.Op.Args)-len(o.KeywordOnly)])
	}
	row.setArg("Variadic", o.Variadic)
	if slices.Contains(o.UseFallback[:], true) {
		row.set("Fallback", jen.Lit(o.Fallback))
		row.setDevices("FallbackOn", func(d opgen.Device) bool { return o.UseFallback[d] })
	}
	return row.literal()
}
