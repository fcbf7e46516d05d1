package mindspore

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

func (o *opReader) readArgs(node yamlfile.Node) {
	var elements []yamlfile.Node
	for i, entry := range o.unique(node, "arg") {
		fields := entry.Fields("dtype", "default", "prim_init", "type_cast", "arg_handler", "doc", "shape", "element", "values", "bounds")
		arg := &opgen.Arg{
			Name:     entry.Key.Name,
			Pos:      entry.Key.Pos,
			Index:    i,
			Doc:      docText(fields.Get("doc")),
			PrimInit: fields.Get("prim_init").Bool(false),
		}
		o.op.Args, elements = append(o.op.Args, arg), append(elements, fields.Get("element"))
		if shape, ok := fields.Get("shape").Expression(); ok {
			o.patterns, arg.Source.Shape = withEntry(o.patterns, arg, shape), shape.Name
		}
		if name, ok := fields.Require("dtype").Text(); ok {
			arg.Type, arg.Source.Type = parseType(name, o.report), name.Name
		}
		o.readBounds(arg, fields.Get("bounds"))
		o.readCasts(arg, fields.Get("type_cast"))
		// With no sound type, the keys below would only add false reports.
		if o.readHandler(arg, fields.Get("arg_handler")) && arg.Type.Kind != 0 {
			o.readValues(arg, fields.Get("values"))
			o.readDefault(arg, fields.Get("default"))
		}
	}
	for i, node := range elements { // these may name later args
		o.readArgElement(o.op.Args[i], node)
	}
}

func withEntry[K comparable](m map[K]opgen.Ident, key K, value opgen.Ident) map[K]opgen.Ident {
	if m == nil {
		m = map[K]opgen.Ident{}
	}
	m[key] = value
	return m
}

func (o *opReader) readCasts(arg *opgen.Arg, node yamlfile.Node) {
	for _, name := range node.Names() {
		arg.Source.Casts = append(arg.Source.Casts, name.Name)
		switch cast := parseType(name, o.report); {
		case cast.Kind == 0 || arg.Type.Kind == 0:
		case cast.CastsTo(arg.Type) || o.op.Deprecated: // there a cast only widens overload matching
			addCasts(arg, cast)
		default:
			o.report.Errorf(name.Pos, "%v cannot be cast to %v, the type of %s", cast, arg.Type, arg.Name).Hintf("remove it from type_cast")
		}
	}
}

func addCasts(arg *opgen.Arg, casts ...opgen.Type) {
	for _, cast := range casts {
		if cast != arg.Type && !slices.Contains(arg.Casts, cast) {
			arg.Casts = append(arg.Casts, cast)
		}
	}
}

func (o *opReader) readHandler(arg *opgen.Arg, node yamlfile.Node) (ok bool) {
	name, given := node.Text()
	if !given {
		return true
	}
	h, known := handlers[name.Name]
	switch {
	case !known:
		o.report.Errorf(name.Pos, "unknown arg_handler %q", name.Name).Suggest(name.Name, sortedKeys(handlers))
		return false
	case arg.Type.Kind == 0:
		return false
	case arg.Type != h.declared && arg.Type != h.result:
		o.report.Errorf(name.Pos, "%s does not apply to %s, whose type is %v", name.Name, arg.Name, arg.Type).Hintf("it needs dtype %v", h.declared)
		return false
	}
	if h.result != h.declared {
		arg.Casts = nil // they lead to the declared type, which no kernel sees
	}
	arg.Type, arg.Handler, arg.Source.Handler = h.result, h.effect, name.Name
	addCasts(arg, h.casts...)
	return true
}

func (o *opReader) readValues(arg *opgen.Arg, node yamlfile.Node) {
	if !node.Exists() {
		return
	}
	if arg.Type != opgen.StringKind.Type() {
		o.report.Errorf(node.Key.Pos, "%s lists values, but its type is %v", arg.Name, arg.Type).Hintf("only a str can")
	} else if arg.Values = node.Names(); len(node.Items()) == 0 || len(arg.Values) > opgen.MaxArgs {
		o.report.Errorf(node.Key.Pos, "%s lists %d values", arg.Name, len(arg.Values)).Hintf("list from 1 to %d", opgen.MaxArgs)
		arg.Values = nil
	}
}

func (o *opReader) readBounds(arg *opgen.Arg, node yamlfile.Node) {
	if !node.Exists() {
		return
	}
	if texts := node.Texts(); len(texts) == 2 {
		arg.Bounds, o.bounded = []opgen.Bound{{Source: texts[0]}, {Source: texts[1]}}, true
	} else {
		o.report.Errorf(node.Key.Pos, "the bounds of %s must be a list of two", arg.Name).Hintf("write [low, high]")
	}
}

func (o *opReader) readDefault(arg *opgen.Arg, node yamlfile.Node) {
	if node.IsNull() {
		o.report.Errorf(node.Pos(), "the default of %s is YAML's null", arg.Name).Hintf("write None to make %s optional, or remove the key", arg.Name)
	} else if text, ok := node.Expression(); ok {
		arg.Source.Default = text.Name
		arg.SetDefault(text, o.report)
	}
}

func (o *opReader) readReturns(node yamlfile.Node) {
	for i, entry := range o.unique(node, "return") {
		fields := entry.Fields("dtype", "inplace", "type_cast", "doc", "shape", "element", "optional", "non-differentiable")
		result := &opgen.Return{Name: entry.Key.Name, Pos: entry.Key.Pos, Index: i, Doc: docText(fields.Get("doc"))}
		result.Optional, result.Constant = fields.Get("optional").Bool(false), fields.Get("non-differentiable").Bool(false)
		o.op.Returns = append(o.op.Returns, result)
		if name, ok := fields.Require("dtype").Text(); ok {
			result.Type, result.Source.Type = parseType(name, o.report), name.Name
		}
		if shape, ok := fields.Get("shape").Expression(); ok {
			o.shapes, result.Source.Shape = withEntry(o.shapes, result, shape), shape.Name
		}
		if name, ok := fields.Get("element").Text(); ok {
			result.Element, result.Like = o.elementOrArg(name)
		}
		if name, ok := fields.Get("inplace").Text(); ok {
			o.readInPlace(result, name)
		}
	}
}

func (o *opReader) readInPlace(result *opgen.Return, name opgen.Ident) {
	switch arg := o.arg("inplace", name); {
	case arg == nil || arg.Type.Kind == 0 || result.Type.Kind == 0:
	case arg.Type != result.Type || arg.Type.Kind != opgen.TensorKind:
		o.report.Errorf(name.Pos, "%s, of type %v, cannot be returned in place as %s, of type %v", arg.Name, arg.Type, result.Name, result.Type).
			Hintf("both must be tensor, or both tuple[tensor]")
	default:
		result.InPlace = arg
	}
}
