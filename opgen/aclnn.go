package opgen

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen/internal/syntax"
)

// An AclnnCall is how an op runs on Ascend where it has no kernel: as one operator of CANN.
type AclnnCall struct {
	Symbol string
	Params []AclnnParam
}

// An AclnnParam passes an arg, a result or a constant.
type AclnnParam struct {
	Type    AclnnType
	Arg     *Arg
	Result  *Return
	Const   Value
	Members []AclnnMember // of a string that is passed as an integer; with none, the call is refused
}

// An AclnnMember is the integer for one string.
type AclnnMember struct {
	Name  string
	Value int64
}

// An AclnnType is the type of a parameter. That of a tensor, passed as AclnnDType, is its element type.
type AclnnType string

// The types. A spec can convert to those that aclnnConversions has.
const (
	AclnnTensor  AclnnType = "tensor"
	AclnnOutput  AclnnType = "output"
	AclnnTensors AclnnType = "tensors"
	AclnnScalar  AclnnType = "scalar"
	AclnnInts    AclnnType = "ints"
	AclnnFloats  AclnnType = "floats"
	AclnnBools   AclnnType = "bools"
	AclnnString  AclnnType = "string"
	AclnnBool    AclnnType = "bool"
	AclnnInt8    AclnnType = "int8"
	AclnnInt32   AclnnType = "int32"
	AclnnInt64   AclnnType = "int64"
	AclnnFloat   AclnnType = "float"
	AclnnDouble  AclnnType = "double"
	AclnnDType   AclnnType = "dtype"
)

var (
	numberKinds  = []Kind{BoolKind, IntKind, FloatKind, NumberKind}
	integerKinds = []Kind{BoolKind, IntKind, StringKind}

	// aclnnConversions has the kinds that each type can be made of.
	aclnnConversions = map[AclnnType][]Kind{
		AclnnTensor: numberKinds, AclnnScalar: numberKinds, AclnnFloat: numberKinds, AclnnDouble: numberKinds,
		AclnnInt8: integerKinds, AclnnInt32: integerKinds, AclnnInt64: integerKinds,
		AclnnBool: {BoolKind}, AclnnString: {StringKind},
	}

	// These are MindSpore's choices.
	aclnnSingles = map[Kind]AclnnType{
		TensorKind: AclnnTensor, BoolKind: AclnnBool, IntKind: AclnnInt64, FloatKind: AclnnFloat,
		NumberKind: AclnnScalar, StringKind: AclnnString, ElementKind: AclnnDType,
	}
	aclnnSequences = map[Kind]AclnnType{TensorKind: AclnnTensors, BoolKind: AclnnBools, IntKind: AclnnInts, FloatKind: AclnnFloats}
)

// usualAclnnParam passes an arg as its type suggests. The type is empty if there is no such way.
func usualAclnnParam(arg *Arg) AclnnParam {
	switch {
	case arg.Type.IsSequence():
		return AclnnParam{Type: aclnnSequences[arg.Type.Kind], Arg: arg}
	case arg.Written:
		return AclnnParam{Type: AclnnOutput, Arg: arg}
	case arg.Values != nil || arg.Handler == FoldCase:
		return AclnnParam{Type: AclnnInt64, Arg: arg}
	}
	return AclnnParam{Type: aclnnSingles[arg.Type.Kind], Arg: arg}
}

// SetAclnn gives a finished op its call. The text is a symbol, or a symbol with its params.
// A symbol alone takes the args and then the outputs; an op with other types gets no call.
func (op *Op) SetAclnn(text Ident, r *Report) {
	node, err := syntax.Parse(text.Name)
	switch {
	case err != nil:
		r.Errorf(text.Slice(err.Start, err.End).Pos, "the aclnn call of %s: %s", op.Name, err.Message).Hintf(aclnnExample)
		return
	case node.Kind != syntax.Name && node.Kind != syntax.Call || !strings.HasPrefix(node.Text, "aclnn") || strings.Contains(node.Text, "."):
		r.Errorf(text.Pos, "the aclnn call of %s must start with a symbol", op.Name).Hintf(aclnnExample)
		return
	case strings.HasSuffix(node.Text, firstPhase):
		r.Errorf(text.Pos, "%s is only the first phase of an operator", node.Text).Hintf("write %s", strings.TrimSuffix(node.Text, firstPhase))
		return
	}
	op.Aclnn = node.Text
	call := &AclnnCall{Symbol: node.Text}
	possible := !op.IsComm() && !slices.ContainsFunc(op.Returns, func(r *Return) bool { return r.InPlace == nil && !r.Type.IsTensor() })
	switch {
	case node.Kind == syntax.Name:
		for _, arg := range op.Args {
			call.Params = append(call.Params, usualAclnnParam(arg))
		}
		for _, result := range op.Returns {
			if result.InPlace == nil {
				call.Params = append(call.Params, AclnnParam{Type: AclnnOutput, Result: result})
			}
		}
	case possible:
		call.Params = (&aclnnChecker{op, text, r}).params(node)
	default:
		r.Errorf(text.Pos, "%s can have no aclnn call, since it is a comm op or returns more than single tensors", op.Name).Hintf("write a kernel for Ascend")
	}
	if possible && !slices.ContainsFunc(call.Params, func(p AclnnParam) bool { return p.Type == "" }) {
		op.AclnnCall = call
	}
}

const (
	aclnnExample = "write it like aclnnAdd(a, b, scalar(1), out)"
	firstPhase   = "GetWorkspaceSize"
)

type aclnnChecker struct {
	op     *Op
	text   Ident
	report *Report
}

func (c *aclnnChecker) errorf(n *syntax.Node, format string, args ...any) *Diagnostic {
	return c.report.Errorf(c.text.Slice(n.Start, n.End).Pos, format, args...)
}

func (c *aclnnChecker) source(n *syntax.Node) string { return c.text.Name[n.Start:n.End] }

func (c *aclnnChecker) params(call *syntax.Node) (params []AclnnParam) {
	for _, n := range call.Args {
		params = append(params, c.param(n))
	}
	for _, result := range c.op.Returns {
		writes := func(p AclnnParam) bool { return p.Type == "" || p.Type == AclnnOutput && p.Result == result }
		if result.InPlace == nil && !slices.ContainsFunc(params, writes) {
			c.errorf(call, "%s does not write %s", call.Text, result.Name).Hintf("pass %s where the operator takes that output", c.op.ParamName(result))
		}
	}
	return params
}

// param returns one with no type after an error.
func (c *aclnnChecker) param(n *syntax.Node) AclnnParam {
	switch {
	case n.Kind == syntax.Call:
		return c.converted(n)
	case n.Kind == syntax.Attribute && n.Text == "dtype":
		p, t := c.operand(n.Args[0])
		if t.IsTensor() && (p.Arg == nil || !p.Arg.Optional()) {
			p.Type = AclnnDType
			return p
		} else if t.Kind != 0 {
			c.errorf(n, "only a required tensor has a dtype").Hintf("name another")
		}
		return AclnnParam{}
	}
	switch p, t := c.operand(n); {
	case t.Kind == 0:
	case t == FloatKind.Type():
		c.errorf(n, "an operator may take %s in several ways", c.source(n)).Hintf("write double(%[1]s), float(%[1]s) or scalar(%[1]s)", c.source(n))
	case t.Kind == StringKind && p.Type == AclnnInt64:
		c.errorf(n, "%s needs its integers", p.Arg.Name).Hintf("write int64(%[1]s, first=0, second=1), or string(%[1]s)", p.Arg.Name)
	case p.Type == "":
		c.errorf(n, "no operator takes the type %v", t).Hintf("write a kernel for Ascend")
	default:
		return p
	}
	return AclnnParam{}
}

// operand resolves a name or a constant, with its usual type. After an error, the second result is zero.
func (c *aclnnChecker) operand(n *syntax.Node) (AclnnParam, Type) {
	names := c.op.ArgNames()
	if arg := c.op.Arg(n.Text); n.Kind == syntax.Name && arg != nil {
		return usualAclnnParam(arg), arg.Type
	}
	for _, result := range c.op.Returns {
		if names = append(names, c.op.ParamName(result)); n.Kind == syntax.Name && n.Text == c.op.ParamName(result) {
			if result.InPlace != nil {
				return usualAclnnParam(result.InPlace), result.Type
			}
			return AclnnParam{Type: AclnnOutput, Result: result}, result.Type
		}
	}
	switch v := constant(n).(type) {
	case nil:
		c.errorf(n, "%s is not an arg or a result of %s, nor a constant", c.source(n), c.op.Name).Suggest(c.source(n), names)
		return AclnnParam{}, Type{}
	case None:
		return AclnnParam{Type: AclnnTensor, Const: v}, AnyKind.Type()
	case *Sequence:
		for _, kind := range []Kind{IntKind, BoolKind, FloatKind} {
			if fitted := fit(v, kind.Tuple()); fitted != nil {
				return AclnnParam{Type: aclnnSequences[kind], Const: fitted}, kind.Tuple()
			}
		}
		return AclnnParam{}, AnyKind.Tuple()
	default:
		return AclnnParam{Type: aclnnSingles[v.kind()], Const: v}, v.kind().Type()
	}
}

func (c *aclnnChecker) converted(n *syntax.Node) AclnnParam {
	to := AclnnType(n.Text)
	kinds, known := aclnnConversions[to]
	if !known || len(n.Args) == 0 {
		var names []string
		for _, name := range slices.Sorted(maps.Keys(aclnnConversions)) {
			names = append(names, string(name))
		}
		c.errorf(n, "%s is no conversion of a value to a C type", c.source(n)).Suggest(n.Text, names)
		return AclnnParam{}
	}
	p, t := c.operand(n.Args[0])
	isEnum := t.Kind == StringKind && to != AclnnString
	switch {
	case t.Kind == 0:
	case t.IsSequence() || !slices.Contains(kinds, t.Kind) || isEnum && p.Arg == nil:
		c.errorf(n.Args[0], "a %v cannot be passed as %s", t, to).Hintf("remove the conversion, or choose another")
	case !isEnum && len(n.Args) > 1:
		c.errorf(n.Args[1], "only a string has members").Hintf("remove this")
	case to == AclnnTensor && c.op.Key == nil:
		c.errorf(n, "no arg of %s gives this tensor its element type", c.op.Name).Hintf("write a kernel for Ascend")
	case isEnum:
		p.Type, p.Members = to, c.members(p.Arg, to, n)
		return p
	default:
		if whole, isInt := p.Const.(Int); isInt {
			c.checkRange(n, to, int64(whole))
		}
		p.Type = to
		return p
	}
	return AclnnParam{}
}

func (c *aclnnChecker) checkRange(n *syntax.Node, t AclnnType, value int64) {
	if limit, narrow := map[AclnnType]int64{AclnnInt8: math.MaxInt8, AclnnInt32: math.MaxInt32}[t]; narrow && (value > limit || value < -limit-1) {
		c.errorf(n, "%d does not fit %s", value, t).Hintf("choose a wider type")
	}
}

func (c *aclnnChecker) members(arg *Arg, t AclnnType, call *syntax.Node) (members []AclnnMember) {
	if len(call.Args) == 1 {
		c.errorf(call, "%s needs its integers", arg.Name).Hintf("write %s(%s, first=0, second=1)", t, arg.Name)
	}
	for _, n := range call.Args[1:] {
		name := n.Text
		listed := slices.IndexFunc(arg.Values, func(v Ident) bool { return strings.EqualFold(UpperCamel(v.Name), UpperCamel(name)) })
		if listed >= 0 {
			name = arg.Values[listed].Name
		}
		switch {
		case n.Kind != syntax.Keyword || n.Args[0].Kind != syntax.Int:
			c.errorf(n, "this does not give a value of %s its integer", arg.Name).Hintf("write it like mean=1")
		case arg.Values != nil && listed < 0:
			c.errorf(n, "%s is not a value of %s", name, arg.Name).Suggest(name, Names(arg.Values))
		case slices.ContainsFunc(members, func(m AclnnMember) bool { return strings.EqualFold(m.Name, name) }):
			c.errorf(n, "%s is given twice", name).Hintf("remove one")
		default:
			c.checkRange(n, t, n.Args[0].Int)
			members = append(members, AclnnMember{name, n.Args[0].Int})
		}
	}
	return members
}
