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
	numberOnLeft := func(o *opgen.Overload) bool { return o.Receiver != nil && o.Receiver.TakesNumber() }
	if findAPI(lib, api.Operator.Reflection) != nil || !slices.ContainsFunc(methods, numberOnLeft) {
		api.Operator.Reflection = ""
	}
}
