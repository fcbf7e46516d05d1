package opgen

// An Expr is a node of a shape rule. Its tree is typed and its names are resolved.
type Expr struct {
	Form Form
	Sort Sort
	Pos  Pos

	Int  int64  // of a ConstForm
	Name string // of a dimension, group or function
	Arg  *Arg   // of an ArgForm
	Args []*Expr
}

// A Form is the syntax of an [Expr].
type Form uint8

// The forms.
const (
	ConstForm     Form = iota + 1
	DimForm            // a named size: m
	BroadcastForm      // a named group of axes that broadcasts: *batch
	ExactForm          // a named group of axes that must agree: ...dims
	ArgForm            // an int or bool arg, a tensor's shape, a tuple of ints, or a list of tensors
	ListForm           // sizes and lists of sizes, joined
	CallForm           // one of shapeFunctions
)

// A Sort is the type of an [Expr].
type Sort uint8

// The sorts.
const (
	SizeSort    Sort = iota + 1 // one integer
	FlagSort                    // a bool
	DimsSort                    // a list of integers
	AxesSort                    // as a parameter: a size, dims or None
	TensorsSort                 // the shapes of a list of tensors
)

func (s Sort) String() string {
	return [...]string{"nothing", "an int", "a bool", "a shape", "an axis or axes", "a tuple of tensors"}[s]
}

// A shapeFunction is the signature of a function in shape rules.
type shapeFunction struct {
	Params []Sort
	Result Sort
}

var arithmetic = shapeFunction{[]Sort{SizeSort, SizeSort}, SizeSort}

// shapeFunctions are the functions of shape rules. Operators are short for some.
var shapeFunctions = map[string]shapeFunction{
	"add": arithmetic, "sub": arithmetic, "mul": arithmetic, "floor_div": arithmetic,
	"mod": arithmetic, "ceil_div": arithmetic, "min": arithmetic, "max": arithmetic,

	"len":     {[]Sort{DimsSort}, SizeSort},
	"prod":    {[]Sort{DimsSort}, SizeSort},
	"index":   {[]Sort{DimsSort, SizeSort}, SizeSort},
	"reduce":  {[]Sort{DimsSort, AxesSort, FlagSort}, DimsSort},
	"permute": {[]Sort{DimsSort, DimsSort}, DimsSort},
	"reshape": {[]Sort{DimsSort, DimsSort}, DimsSort},
	"insert":  {[]Sort{DimsSort, SizeSort, SizeSort}, DimsSort},
	"replace": {[]Sort{DimsSort, SizeSort, SizeSort}, DimsSort},
	"concat":  {[]Sort{TensorsSort, SizeSort}, DimsSort},
	"stack":   {[]Sort{TensorsSort, SizeSort}, DimsSort},
}

var operatorFunctions = map[string]string{"+": "add", "-": "sub", "*": "mul", "//": "floor_div", "%": "mod"}
