// Package cpp is a syntax tree for C++17, and its printer.
//
// Declarations, statements, expressions and types are distinct, so a tree that
// compiles in Go prints as well-formed C++. A [Name] brings its own include.
package cpp

// A File is one header or source file.
type File struct {
	Comment  string // above everything else
	Header   bool
	Includes []string // for its users; those that it needs come with its names
	Decls    []Decl
	Excerpt  bool // it is only for reading, so its names bring no includes
}

// A Decl is a declaration.
type Decl interface{ decl(*printer) }

// A Stmt is a statement.
type Stmt interface{ stmt(*printer) }

// An Expr is an expression.
type Expr interface{ expr(*printer) }

// A Type is a type.
type Type interface{ spell(*printer) }

// A Name is a type or a value that is declared elsewhere. Include is the header
// that declares it, with its brackets or quotes, or "".
type Name struct{ Name, Include string }

// Common names.
var (
	Auto   = Name{Name: "auto"}
	This   = Name{Name: "this"}
	Void   = Name{Name: "void"}
	Bool   = Name{Name: "bool"}
	Char   = Name{Name: "char"}
	Double = Name{Name: "double"}
	Int64  = Name{"std::int64_t", "<cstdint>"}
)

// Declarations.
type (
	// A Namespace holds declarations. Its name may be empty.
	Namespace struct {
		Name  string
		Decls []Decl
	}

	// A Struct defines a struct.
	Struct struct {
		Doc     string
		Name    string
		Bases   []Type
		Members []Decl
	}

	// A Class defines a class with one public base. With TypeParams it is a template.
	Class struct {
		TypeParams        []string
		Name              string
		Base              Type
		Public, Protected []Decl
	}

	// An Inherit takes over the constructors of a base class.
	Inherit struct{ Base Type }

	// An Alias gives a namespace another name.
	Alias struct{ Name, Namespace string }

	// A Macro is a call of one that declares something, with any calls chained to it.
	Macro struct{ Call Expr }

	// A Listing is statements in a comment, one a line, for a tool to read.
	Listing struct {
		Title string
		Items []Stmt
	}

	// An Enum defines a scoped enum, whose members count from zero.
	Enum struct {
		Doc     string
		Name    string
		Members []string
	}

	// A Using declares an alias. With TypeParams it is a template.
	Using struct {
		Doc        string
		TypeParams []string
		Name       string
		Type       Type
	}

	// A Var declares a variable or a data member. It is also a statement. Value may be nil.
	Var struct {
		Doc       string
		Static    bool
		Constexpr bool
		Type      Type
		Name      Name
		Value     Expr
	}

	// A Func defines a function, or with no Body declares it. A constructor has no result.
	Func struct {
		Doc             string
		TypeParams      []string
		ExternC         bool
		Exported        bool // from a shared library, whatever the compiler's flags
		Static, Inline  bool
		Const, Override bool
		Name            string
		Type            FuncType
		Body            []Stmt
	}

	// A StaticAssert stops the compiler with Message unless Condition holds.
	StaticAssert struct {
		Condition Expr
		Message   string
	}
)

// Statements.
type (
	// A Return leaves a function.
	Return struct{ Value Expr }
	// A Throw throws a value.
	Throw struct{ Value Expr }
	// Do evaluates an expression.
	Do struct{ Value Expr }

	// An If runs Then if its condition holds.
	If struct {
		Condition Expr
		Then      []Stmt
	}

	// A For runs Body with a reference to each item of a range.
	For struct {
		Item  string
		Range Expr
		Body  []Stmt
	}
)

// Types.
type (
	// A Template is Of<Args...>.
	Template struct {
		Of   Name
		Args []Type
	}

	// Const is a constant Of.
	Const struct{ Of Type }
	// Pointer is a pointer to an object of type To.
	Pointer struct{ To Type }
	// Ref is a reference to an object of type To.
	Ref struct{ To Type }

	// A FuncType is the type of a function.
	FuncType struct {
		Params []Param
		Result Type
	}
)

// A Param is a parameter of a function. Default may be nil.
type Param struct {
	Type        Type
	Name        string
	Default     Expr
	MaybeUnused bool
}

// Expressions.
type (
	// Int is an integer literal.
	Int int64
	// Long is one of type long.
	Long int64
	// Float is a finite literal of type float.
	Float float64
	// Real is one of type double.
	Real float64
	// Str is a string literal.
	Str string
	// Braces is a braced list of initialisers.
	Braces []Expr

	// A Call is Func(Args...).
	Call struct {
		Func Name
		Args []Expr
	}

	// A TemplateCall is Func<TypeArgs...>(Args...), as a cast is.
	TemplateCall struct {
		Func     Name
		TypeArgs []Type
		Args     []Expr
	}

	// A Construct is Type(Args...), or Type{Args...} if it is Braced.
	Construct struct {
		Type   Type
		Braced bool
		Args   []Expr
	}

	// An Apply calls the value of an expression.
	Apply struct {
		Func Expr
		Args []Expr
	}

	// An Index is Of[Key].
	Index struct{ Of, Key Expr }

	// A Lambda captures nothing.
	Lambda struct {
		Params []Param
		Body   []Stmt
	}

	// A Unary is Op Of.
	Unary struct {
		Op Prefix
		Of Expr
	}

	// A Conditional is If ? Then : Else.
	Conditional struct{ If, Then, Else Expr }

	// A MethodCall is Of.Name<TypeArgs...>(Args...), or with Arrow the same through a pointer.
	MethodCall struct {
		Of       Expr
		Arrow    bool
		Name     string
		TypeArgs []Type
		Args     []Expr
	}

	// A Binary is Left Op Right. The printer adds the brackets that it needs.
	Binary struct {
		Left  Expr
		Op    Operator
		Right Expr
	}
)

// An Operator joins two expressions.
type Operator struct {
	symbol     string
	precedence int // higher binds tighter
}

// The operators.
var (
	Assign    = Operator{"=", 1}
	Or        = Operator{"||", 3}
	And       = Operator{"&&", 4}
	BitOr     = Operator{"|", 5}
	Equal     = Operator{"==", 6}
	Greater   = Operator{">", 7}
	ShiftLeft = Operator{"<<", 8}
	Plus      = Operator{"+", 9}
	Minus     = Operator{"-", 9}
	Times     = Operator{"*", 10}
	Divide    = Operator{"/", 10}
	Modulo    = Operator{"%", 10}
)

// The precedences of what is no [Operator].
const (
	conditionalPrecedence = 2
	prefixPrecedence      = 11
	postfixPrecedence     = 12
)

// A Prefix is the operator of a [Unary].
type Prefix struct{ symbol string }

// The prefixes.
var (
	Not       = Prefix{"!"}
	Negate    = Prefix{"-"}
	AddressOf = Prefix{"&"}
)
