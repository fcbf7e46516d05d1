// Package py is a syntax tree for Python, and its printer.
//
// Expressions, statements and types are distinct, so a tree that compiles in Go
// prints as well-formed Python. A [Symbol] brings its own import, and still
// means what it says when the module defines the same name.
package py

// A Module is one source file.
type Module struct {
	Comment string // above everything else
	Doc     string
	Body    []Stmt
	Excerpt bool // it is only for reading, so it has no imports
}

// A Stmt is a statement.
type Stmt interface{ stmt(*printer) }

// An Expr is an expression.
type Expr interface{ expr(*printer) }

// A Type is an annotation.
type Type interface{ annotation(*printer) }

// Statements.
type (
	// A Func defines a function or method. With no Doc or Body, it is a stub.
	Func struct {
		Decorators []Expr
		Name       string
		Params     []Param
		Result     Type
		Doc        string
		Body       []Stmt
	}

	// A Class defines a class.
	Class struct {
		Name  string
		Bases []Expr
		Doc   string
		Body  []Stmt
	}

	// An Assign binds a [Name] or sets an [Attribute]. Type may be nil.
	Assign struct {
		Target Target
		Type   Type
		Value  Expr
	}

	// A Return leaves a function.
	Return struct{ Value Expr }

	// A Raise raises an exception.
	Raise struct{ Value Expr }

	// A Do evaluates an expression for its effect.
	Do struct{ Value Expr }

	// An Export imports names for the module's own users.
	Export struct {
		From  string
		Names []string
		// Unlisted names are marked as exports one by one, for type checkers,
		// because they are not in the module's __all__.
		Unlisted map[string]bool
	}
)

// A Param is a parameter of a [Func]. Type and Default may be nil.
type Param struct {
	Name    string
	Kind    ParamKind
	Type    Type
	Default Expr
}

// A ParamKind says how a caller gives a parameter. A function has them in this order.
type ParamKind uint8

// The kinds.
const (
	Plain       ParamKind = iota // by position or keyword
	Variadic                     // *args
	KeywordOnly                  // the printer adds the star that it needs
	Keywords                     // **keywords
)

// A Target is an expression that can be assigned to.
type Target interface {
	Expr
	target()
}

// Expressions.
type (
	// A Name is a variable, parameter or definition of this module.
	Name string

	// A Symbol is a name from another module. It is an expression and a type.
	Symbol struct{ Module, Name string }

	// An Attribute is Of.Name.
	Attribute struct {
		Of   Expr
		Name string
	}

	// A Call is Func(Args...).
	Call struct {
		Func Expr
		Args []Expr
	}

	// A Keyword is Name=Value, among the args of a [Call].
	Keyword struct {
		Name  string
		Value Expr
	}

	// Str is a string literal.
	Str string
	// Int is an integer literal.
	Int int64
	// Float is a float, which may be infinite or not a number.
	Float float64
	// Bool is True or False.
	Bool bool
	// None is the value None, and its type.
	None struct{}
	// Tuple is a tuple display.
	Tuple []Expr
	// List is a list display.
	List []Expr
)

// Types.
type (
	// A Generic is Of[Args...].
	Generic struct {
		Of   Symbol
		Args []Type
	}

	// A Union is its members joined by |.
	Union []Type

	// A Literal allows only the given strings.
	Literal []string

	// Ellipsis is the "..." in tuple[int, ...].
	Ellipsis struct{}
)

// Builtin returns a name from Python's builtins.
func Builtin(name string) Symbol { return Symbol{builtins, name} }

const builtins = "builtins"

func (Name) target()      {}
func (Attribute) target() {}
