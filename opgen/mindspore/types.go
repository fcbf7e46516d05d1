package mindspore

import (
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

var typesByName = func() map[string]opgen.Type {
	types := map[string]opgen.Type{"type": opgen.ElementKind.Type()}
	for _, t := range opgen.Types() {
		types[t.String()] = t
	}
	return types
}()

// parseType returns the zero Type after an error.
func parseType(name opgen.Ident, r *opgen.Report) opgen.Type {
	if t, ok := typesByName[strings.ReplaceAll(name.Name, " ", "")]; ok {
		return t
	}
	names := sortedKeys(typesByName)
	for _, known := range names {
		if strings.EqualFold(known, name.Name) {
			r.Warnf(name.Pos, "the type %s has the wrong letter case", name.Name).Hintf("write %s", known)
			return typesByName[known]
		}
	}
	d := r.Errorf(name.Pos, "unknown type %q", name.Name)
	switch {
	case slices.Contains(opgen.Elements, opgen.Element(name.Name)):
		d.Hintf("write int or float for a number, or \"dtype: tensor\" and \"element: %s\"", name.Name)
	case opgen.NearMiss(name.Name, names) != "":
		d.Suggest(name.Name, names)
	default:
		d.Hintf("expected tensor, int, float, bool, number, str, TypeId or any, or one in tuple[ ] or list[ ]")
	}
	return opgen.Type{}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// A handler is what an arg_handler means in the model.
type handler struct {
	declared opgen.Type // the dtype that specs give its args
	result   opgen.Type // what the kernel gets
	casts    []opgen.Type
	effect   opgen.Handler
	shown    string // how signatures show the arg's type
}

var handlers = map[string]handler{
	"to_pair":           pairHandler(opgen.Pair, "int|tuple[int]|list[int]|float", opgen.FloatKind.Type()),
	"to_2d_paddings":    pairHandler(opgen.Pair, intOrInts),
	"to_kernel_size":    pairHandler(opgen.LastPair, intOrInts),
	"to_strides":        pairHandler(opgen.LastPair, intOrInts),
	"to_rates":          pairHandler(opgen.LastPair, intOrInts),
	"to_output_padding": pairHandler(opgen.LastPair, intOrInts),
	"to_dilations":      pairHandler(opgen.LastPair, "tuple[int]|list[int]|int"),
	"dtype_to_type_id":  {declared: opgen.ElementKind.Type(), result: opgen.ElementKind.Type(), shown: "type"},
	"str_to_enum":       {declared: opgen.IntKind.Type(), result: opgen.StringKind.Type(), effect: opgen.FoldCase, shown: "str"},
}

const intOrInts = "int|tuple[int]|list[int]"

func pairHandler(effect opgen.Handler, shown string, moreCasts ...opgen.Type) handler {
	ints := opgen.IntKind.Tuple()
	return handler{ints, ints, append([]opgen.Type{opgen.IntKind.Type(), opgen.IntKind.List()}, moreCasts...), effect, shown}
}
