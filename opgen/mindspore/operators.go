package mindspore

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// Specs name operators as Python does, between double underscores.
var (
	arithmeticOperators = strings.Fields("add sub mul matmul truediv floordiv mod pow and or xor lshift rshift")
	comparisons         = strings.Fields("eq ne lt le gt ge")
	otherOperators      = strings.Fields("neg pos abs invert round getitem setitem contains")
)

// operatorNamed returns nil if an API of that name is no operator.
func operatorNamed(name string) *opgen.Operator {
	word := strings.Trim(name, "_")
	switch {
	case word == "" || name != "__"+word+"__":
	case slices.Contains(arithmeticOperators, word):
		return &opgen.Operator{Binary: true, Reflection: "__r" + word + "__"}
	case slices.Contains(comparisons, word), (word[0] == 'r' || word[0] == 'i') && slices.Contains(arithmeticOperators, word[1:]):
		return &opgen.Operator{Binary: true}
	case slices.Contains(otherOperators, word):
		return &opgen.Operator{}
	}
	return nil
}

func finishOperator(lib *opgen.Library, api *opgen.API, r *opgen.Report) {
	methods := api.Offered(true)
	if len(methods) == 0 && len(api.Overloads) > 0 {
		r.Errorf(api.Pos, "%s is an operator, but none of its overloads is a method", api.Name).Hintf("add tensor to an interface")
	}
	checkReflected(lib, api, r)
	numberOnLeft := func(o *opgen.Overload) bool { return o.Receiver != nil && o.Receiver.TakesNumber() }
	if findAPI(lib, api.Operator.Reflection) != nil || !slices.ContainsFunc(methods, numberOnLeft) {
		api.Operator.Reflection = ""
	}
}

// checkReflected refuses a reflected operator that reaches the plain one's op, which would take the operands in the wrong order.
func checkReflected(lib *opgen.Library, api *opgen.API, r *opgen.Report) {
	word, reflected := strings.CutPrefix(strings.Trim(api.Name, "_"), "r")
	if !reflected || !slices.Contains(arithmeticOperators, word) {
		return
	}
	for _, name := range []string{"__" + word + "__", word} {
		plain := findAPI(lib, name)
		inPlain := func(o *opgen.Overload) bool {
			return slices.ContainsFunc(plain.Overloads, func(other *opgen.Overload) bool { return other.Op == o.Op })
		}
		if plain != nil && slices.ContainsFunc(api.Overloads, inPlain) {
			r.Errorf(api.Pos, "%s has an op of %s, so it would not swap its operands", api.Name, name).
				Hintf("remove it: __%s__ serves for a number on the left too", word)
			return
		}
	}
}
