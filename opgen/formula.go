package opgen

// A Grad is one gradient formula of an op.
type Grad struct {
	For     []*Arg // with several, the formula is a call with as many results; nil passes one over
	Source  Ident
	Formula *Formula // set by [Library.LinkGrads], unless the dialect has
}

// A Formula is a node of a gradient formula. Its tree is typed and its names are resolved.
type Formula struct {
	Form FormulaForm
	Type Type
	Pos  Pos

	Value   Value    // of a Constant
	Arg     *Arg     // of an ArgValue or NeedsGrad
	Return  *Return  // of a ResultValue or ResultGrad
	Op      *Op      // of an OpCall
	Library *Library // of an OpCall, if it is imported
	Name    string   // of an Attribute or Operation
	Shape   *Expr    // of a ShapeValue
	Args    []*Formula
}

// Walk visits each node of a formula, with its parent or nil. A nil formula has none.
func (f *Formula) Walk(visit func(node, parent *Formula)) { f.walk(nil, visit) }

func (f *Formula) walk(parent *Formula, visit func(node, parent *Formula)) {
	if f != nil {
		visit(f, parent)
		for _, arg := range f.Args {
			arg.walk(f, visit)
		}
	}
}

// A FormulaForm is the syntax of a [Formula].
type FormulaForm uint8

// The forms.
const (
	Constant    FormulaForm = iota + 1
	ArgValue                // x
	ResultValue             // out
	ResultGrad              // dout, out.grad
	NeedsGrad               // x.needs_grad
	OpCall                  // mul(a, b); Args follow the op's, with nil for a default
	Attribute               // x.shape, x.dtype, x.rank, x.size, x.zeros
	Item                    // Args[0][Args[1]]
	Operation               // Args[0] Name Args[1], for + - * / == !=
	Conditional             // Args[1] if Args[0] else Args[2]
	TupleValue              // (a, b)
	ShapeValue              // a dimension such as n, or a shape rule in brackets
)

// TensorArgs returns the args that can have a gradient.
func (op *Op) TensorArgs() (args []*Arg) {
	for _, arg := range op.Args {
		if arg.Type.Kind == TensorKind {
			args = append(args, arg)
		}
	}
	return args
}

// TensorResults returns the results for which a gradient can arrive.
func (op *Op) TensorResults() (results []*Return) {
	for _, r := range op.Returns {
		if r.Type.Kind == TensorKind {
			results = append(results, r)
		}
	}
	return results
}

// IsComm reports whether the op communicates between processes.
func (op *Op) IsComm() bool { return op.Dispatch != nil && op.Dispatch.Comm }
