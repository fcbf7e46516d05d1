package gotarget

import (
	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/opgen"
)

// A param is a parameter that stands for an arg or result of an op.
type param struct {
	name   string
	typ    jen.Code
	tensor bool
}

func argParam(op *opgen.Op, arg *opgen.Arg, mayBeAbsent bool) param {
	return param{paramName(op, arg.Name), argType(op, arg, mayBeAbsent), arg.Type.IsTensor()}
}

// declareParams lets a run of tensors share their type, as in "a, b *rt.Tensor".
func declareParams(params []param) *jen.Statement {
	var groups, names []jen.Code
	for i, p := range params {
		names = append(names, jen.Id(p.name))
		if !p.tensor || i == len(params)-1 || !params[i+1].tensor {
			groups, names = append(groups, jen.List(names...).Add(p.typ)), nil
		}
	}
	return parens(groups...)
}
