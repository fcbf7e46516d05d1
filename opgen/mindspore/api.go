package mindspore

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// linkAPIs reads the APIs, once all ops are known.
func linkAPIs(lib *opgen.Library, entries []yamlfile.Node, r *opgen.Report) {
	slices.SortStableFunc(entries, func(a, b yamlfile.Node) int { return strings.Compare(a.Key.Name, b.Key.Name) })
	aliases := map[*opgen.API]opgen.Ident{}
	for _, entry := range entries {
		api := &opgen.API{Name: entry.Key.Name, Pos: entry.Key.Pos}
		if earlier := findAPI(lib, api.Name); earlier != nil {
			r.Errorf(api.Pos, "API %s is already defined at %v", api.Name, earlier.Pos).Hintf("list all its overloads in one place")
			continue
		}
		if api.Operator = operatorNamed(api.Name); api.Operator == nil && !opgen.IsIdentifier(api.Name) {
			r.Errorf(api.Pos, "%q cannot be the name of an API", api.Name).
				Hintf("use ASCII letters, digits and underscores, or the name of an operator, such as __add__")
		}
		lib.APIs = append(lib.APIs, api)
		switch items := entry.Items(); {
		case len(items) == 0:
			r.Errorf(api.Pos, "API %s has no overload", api.Name).Hintf("add one, or remove the API")
		case len(items) == 1 && items[0].Has("alias"):
			aliases[api], _ = items[0].Fields("alias").Get("alias").Text()
		default:
			for _, item := range items {
				if overload := readOverload(lib, item, r); overload != nil {
					api.Overloads = append(api.Overloads, overload)
				}
			}
		}
	}
	resolveAliases(lib, aliases, r)
	for _, api := range lib.APIs {
		if api.AliasOf != nil {
			api.AliasOf.Aliases = append(api.AliasOf.Aliases, api)
		}
		if api.Operator != nil {
			finishOperator(lib, api, r)
		}
	}
}

func resolveAliases(lib *opgen.Library, aliases map[*opgen.API]opgen.Ident, r *opgen.Report) {
	for api, name := range aliases {
		target := findAPI(lib, name.Name)
		if _, chained := aliases[target]; chained {
			r.Errorf(name.Pos, "%s is an alias of %s, which is itself an alias", api.Name, name.Name).Hintf("name the API that has the overloads")
		} else if target != nil {
			api.AliasOf, api.Overloads = target, target.Overloads
		} else if name.Pos.File != nil {
			r.Warnf(name.Pos, "%s is left out: it is an alias of %s, which is not an API", api.Name, name.Name).Hintf("remove it").
				Suggest(name.Name, slices.DeleteFunc(apiNames(lib), func(other string) bool { return other == api.Name }))
		}
	}
	lib.APIs = slices.DeleteFunc(lib.APIs, func(api *opgen.API) bool {
		_, isAlias := aliases[api]
		return isAlias && api.AliasOf == nil
	})
}

func findAPI(lib *opgen.Library, name string) *opgen.API {
	i, found := slices.BinarySearchFunc(lib.APIs, name, func(api *opgen.API, name string) int { return strings.Compare(api.Name, name) })
	if !found {
		return nil
	}
	return lib.APIs[i]
}

func readOverload(lib *opgen.Library, node yamlfile.Node, r *opgen.Report) *opgen.Overload {
	fields := node.Fields("op_yaml", "py_method", "interface", "CPU", "GPU", "Ascend", "kwonlyargs", "varargs")
	overload := &opgen.Overload{Pos: node.Pos(), Fallback: fields.Get("py_method").String()}
	for _, name := range fields.Require("interface").Names() {
		choice := choose(name, "interface", r, "function", "tensor")
		overload.AsFunction = overload.AsFunction || choice == "function"
		overload.AsMethod = overload.AsMethod || choice == "tensor"
	}
	for _, device := range opgen.Devices {
		if name, ok := fields.Get(device.String()).Text(); ok && choose(name, device.String(), r, "pyboost", "py_method") == "py_method" {
			overload.UseFallback[device] = true
		}
	}

	file, ok := fields.Require("op_yaml").Text()
	if !ok {
		return nil
	}
	name := opOfFile(file.Name)
	if overload.Op = lib.Op(name); overload.Op == nil {
		r.Errorf(file.Pos, "%s stands for op %s, which is not defined", file.Name, name).Suggest(name, opNames(lib))
		return nil
	}
	readArgForms(overload, fields, r)
	findReceiver(overload, r)
	if overload.Op.Deprecated { // it has no kernel
		for _, device := range opgen.Devices {
			if route := fields.Get(device.String()); route.Exists() && route.String() == "pyboost" {
				r.Errorf(route.Pos(), "%s is only an old call form, so it cannot run as an op", name).Hintf("write py_method")
			}
			overload.UseFallback[device] = true
		}
	}
	if slices.Contains(overload.UseFallback[:], true) {
		fields.Require("py_method")
	}
	return overload
}

// findReceiver follows MindSpore's names, and for an op that has none of them takes the first tensor.
func findReceiver(overload *opgen.Overload, r *opgen.Report) {
	op := overload.Op
	overload.Receiver = cmp.Or(op.Arg("input"), op.Arg("x"), op.Arg("input_x"))
	canBe := func(arg *opgen.Arg) bool { return arg.Type.IsTensor() || arg.Type.Kind == 0 }
	if !overload.AsMethod || overload.Receiver != nil && canBe(overload.Receiver) {
		return
	}
	if i := slices.IndexFunc(op.Args, canBe); i >= 0 {
		overload.Receiver = op.Args[i]
	} else {
		r.Errorf(overload.Pos, "%s cannot be a method: it has no tensor arg", op.Name).Hintf("write \"interface: function\"")
	}
}

func readArgForms(overload *opgen.Overload, fields yamlfile.Fields, r *opgen.Report) {
	op := overload.Op
	keywords := fields.Get("kwonlyargs").Names()
	for _, name := range keywords {
		arg := findArg(op, "kwonlyargs for "+op.Name, name, r)
		if arg == nil || slices.Contains(overload.KeywordOnly, arg) {
			continue
		}
		if overload.KeywordOnly = append(overload.KeywordOnly, arg); arg.Index < len(op.Args)-len(keywords) {
			r.Errorf(name.Pos, "%s is keyword-only, but a later arg of %s is not", arg.Name, op.Name).Hintf("list every arg after it too")
		}
	}
	if name, ok := fields.Get("varargs").Text(); ok {
		arg := findArg(op, "varargs for "+op.Name, name, r)
		if overload.Variadic = arg; arg != nil && arg.Type.Kind != 0 && !arg.Type.IsSequence() {
			r.Errorf(name.Pos, "%s cannot gather several values: its type is %v", arg.Name, arg.Type).Hintf("varargs must name a tuple")
		}
	}
}

// opOfFile turns an op_yaml into an op's name. The file is never opened.
func opOfFile(file string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".yaml"), ".yml")
	if path.Base(path.Dir(file)) == "deprecated" {
		return deprecatedPrefix + strings.TrimSuffix(stem, "_method")
	}
	return strings.TrimSuffix(stem, "_op")
}

// choose returns name if it is one of the choices, and reports it otherwise.
func choose(name opgen.Ident, key string, r *opgen.Report, choices ...string) string {
	if !slices.Contains(choices, name.Name) {
		r.Errorf(name.Pos, "%s cannot be %q", key, name.Name).Suggest(name.Name, choices)
		return ""
	}
	return name.Name
}
