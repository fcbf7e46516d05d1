package paddletarget

import (
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

var extraTables = []cpp.Name{extraInfo("g_extra_attrs_map_"), extraInfo("g_extra_attrs_checker_")}

// extrasFile fills Paddle's tables of the attributes that operators have beyond their specs.
func extrasFile(compats *paddle.Compats) *cpp.File {
	body, filled := []cpp.Stmt{}, map[string]bool{}
	for _, c := range compats.List {
		var first string // the operator whose entries the rest copy
		for _, names := range append([]paddle.Renaming{c.Renaming}, c.Backward...) {
			operator := strings.TrimSuffix(names.Operator.Name, "_")
			if c.ExtraAttrs == nil || filled[operator] {
				continue
			}
			for i, table := range extraTables {
				var value cpp.Expr = &cpp.Index{Of: table, Key: cpp.Str(first)}
				if first == "" {
					value = []cpp.Expr{extraDefaults(c.ExtraAttrs), extraCheckers(c.ExtraAttrs)}[i]
				}
				body = append(body, assign(&cpp.Index{Of: table, Key: cpp.Str(operator)}, value))
			}
			if filled[operator] = true; first == "" {
				first = operator
			}
		}
	}
	constructor := &cpp.Func{Name: "ExtraInfoUtils::ExtraInfoUtils", Body: body}
	return &cpp.File{
		Comment:  emit.Header,
		Includes: []string{extraTables[0].Include, `"paddle/phi/backends/gpu/cuda/cudnn_workspace_helper.h"`}, // defaults may call the latter
		Decls:    []cpp.Decl{&cpp.Namespace{Name: "paddle::operators", Decls: []cpp.Decl{constructor}}},
	}
}

func extraValue(attr *paddle.Param) cpp.Expr {
	value := attrValue(attr.Default, attr.Type, attr.Type)
	if item, isList := itemType(attr.Type); isList || item == stdString || item == cpp.Bool && attr.Default.Form == paddle.NameForm {
		return value
	}
	return cast(attrType(attr.Type), value)
}

func extraDefaults(attrs []*paddle.Param) (pairs cpp.Braces) {
	for _, attr := range attrs {
		pairs = append(pairs, cpp.Braces{cpp.Str(attr.Name), extraValue(attr)})
	}
	return pairs
}

// extraCheckers makes each checker anew for a call, because it keeps a reference to the name.
func extraCheckers(attrs []*paddle.Param) cpp.Expr {
	given, onlyCheck := name("attrs"), name("only_check")
	check := &cpp.Lambda{Params: []cpp.Param{{Type: cpp.Pointer{To: extraInfo("framework::AttributeMap")}, Name: given.Name}, {Type: cpp.Bool, Name: onlyCheck.Name}}}
	for _, attr := range attrs {
		checker := &cpp.Construct{Type: of(extraInfo("ExtraAttrChecker"), attrType(attr.Type)), Args: []cpp.Expr{cpp.Str(attr.Name), attrValue(attr.Default, attr.Type, attr.Type)}}
		check.Body = append(check.Body, do(&cpp.Apply{Func: checker, Args: []cpp.Expr{given, onlyCheck}}))
	}
	return cpp.Braces{check}
}
