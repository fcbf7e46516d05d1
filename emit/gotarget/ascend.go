package gotarget

import (
	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func aclnn(name string) *jen.Statement { return jen.Qual(aclnnPath, name) }

// ascendKernel returns the function that makes an op's aclnn call.
func ascendKernel(call *opgen.AclnnCall) jen.Code {
	args := append([]jen.Code{jen.Id("c").Dot("Stream").Call(), jen.Lit(call.Symbol)}, lists.Map(call.Params, aclnnParam)...)
	return adapter([]jen.Code{jen.Return(aclnn("Run").Add(parens(args...)))})
}

func aclnnParam(p opgen.AclnnParam) jen.Code {
	c := func(method string, index int) *jen.Statement { return jen.Id("c").Dot(method).Call(jen.Lit(index)) }
	var value *jen.Statement
	isTensor := p.Result != nil || p.Arg != nil && p.Arg.Type.IsTensor()
	switch _, isSequence := p.Const.(*opgen.Sequence); {
	case p.Result != nil:
		value = c("Out", p.Result.Index)
	case isTensor:
		value = c("Tensor", p.Arg.Index)
	case p.Arg != nil && p.Arg.Type == opgen.StringKind.Type() && p.Type != opgen.AclnnString:
		value = aclnn("Member").Call(jen.Id("c"), jen.Lit(p.Arg.Index), integers(p.Members))
	case p.Arg != nil:
		value = c("Arg", p.Arg.Index)
	case isSequence || p.Const == opgen.None{}:
		value = jen.Add(constant(p.Const))
	default:
		value = jen.Add(literal(p.Const))
	}

	switch {
	case p.Type == opgen.AclnnDType && isTensor:
		return aclnn("DType").Call(value.Dot("DType").Call())
	case p.Type == opgen.AclnnDType:
		return aclnn("DType").Call(value)
	case p.Type == opgen.AclnnTensor && !isTensor && p.Const != opgen.None{}:
		return aclnn("Filled").Call(jen.Id("c").Dot("DType").Call(), value)
	}
	return aclnn(opgen.UpperCamel(string(p.Type))).Call(value)
}

func integers(members []opgen.AclnnMember) jen.Code {
	if members == nil {
		return jen.Nil()
	}
	return jen.Map(jen.String()).Int().Values(lists.Map(members, func(m opgen.AclnnMember) jen.Code {
		return jen.Lit(m.Name).Op(":").Lit(int(m.Value))
	})...)
}
