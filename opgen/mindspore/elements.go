package mindspore

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

func (o *opReader) elementList(node yamlfile.Node) []opgen.Element {
	if node.IsList() && len(node.Items()) == 0 {
		o.report.Errorf(node.Pos(), "%s lists no element type", node.Key.Name).Hintf("remove the key to allow all")
	}
	var list []opgen.Element
	for _, name := range node.Names() {
		if element, ok := opgen.ParseElement(name, o.report); ok && !slices.Contains(list, element) {
			list = append(list, element)
		}
	}
	return list
}

// readArgElement reads "any", the name of another arg, or element types.
func (o *opReader) readArgElement(arg *opgen.Arg, node yamlfile.Node) {
	if !node.Exists() || arg.Type.Kind == 0 {
		return
	}
	if arg.Type.Kind != opgen.TensorKind {
		o.report.Errorf(node.Key.Pos, "%s has an element type, but its type is %v", arg.Name, arg.Type).Hintf("only tensors can have one")
		return
	}
	if !node.IsScalar() || len(node.Names()) != 1 {
		arg.Elements = o.elementList(node)
		return
	}
	name := node.Names()[0]
	if name.Name == "any" && o.op.Arg("any") == nil {
		arg.AnyElement = true
	} else if element, like := o.elementOrArg(name); element != "" {
		arg.Elements = []opgen.Element{element}
	} else {
		arg.Like = like
	}
}

// elementOrArg resolves a name to an arg that gives an element type, or else to
// an element type.
func (o *opReader) elementOrArg(name opgen.Ident) (opgen.Element, *opgen.Arg) {
	var choices []string
	for _, arg := range o.op.Args {
		if kind := arg.Type.Kind; kind == opgen.TensorKind || kind == opgen.ElementKind || kind == 0 {
			if arg.Name == name.Name {
				return "", arg
			}
			choices = append(choices, arg.Name)
		}
	}
	for _, element := range opgen.Elements {
		if string(element) == name.Name {
			return element, nil
		}
		choices = append(choices, string(element))
	}
	o.report.Errorf(name.Pos, "%q is neither an element type nor a tensor or TypeId arg of %s", name.Name, o.op.Name).Suggest(name.Name, choices)
	return "", nil
}
