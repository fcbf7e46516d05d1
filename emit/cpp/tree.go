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
	Void   = Name{Name: "void"}
	Bool   = Name{Name: "bool"}
	Char   = Name{Name: "char"}
	Double = Name{Name: "double"}
	Int64  = Name{"std::int64_t", "<cstdint>"}
)

// Declarations.
type (
	// A Namespace holds declarations.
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

	// A Var declares a variable or a data member. Value may be nil.
	Var struct {
		Doc       string
		Static    bool
		Constexpr bool
		Type      Type
		Name      Name
		Value     Expr
	}

	// A Func defines a function, or with no Body declares it.
	Func struct {
		Doc     string
		ExternC bool
		Inline  bool
		Name    string
		Type    FuncType
		Body    []Stmt
	}

	// A StaticAssert stops the compiler with Message unless Condition holds.
	StaticAssert struct {
		Condition Expr
		Message   string
	}
)

// A Return leaves a function.
type Return struct{ Value Expr }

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
	Type    Type
	Name    string
	Default Expr
}

// Expressions.
type (
	// Int is an integer literal.
	Int int64
	// Str is a string literal.
	Str string
	// Braces is a braced list of initialisers.
	Braces []Expr

	// A Call is Func(Args...).
	Call struct {
		Func Name
		Args []Expr
	}

	// A MethodCall is Of.Name<TypeArgs...>(Args...).
	MethodCall struct {
		Of       Expr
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
	BitOr = Operator{"|", 1}
	Equal = Operator{"==", 2}
)
