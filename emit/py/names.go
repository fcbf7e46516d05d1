package py

import "github.com/goopgen/go-opgen/emit/internal/layout"

var keywords = layout.Set(`False None True and as assert async await break class continue def del elif else
	except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

// IsKeyword reports whether Python refuses name as an identifier.
func IsKeyword(name string) bool { return keywords[name] }

var builtinNames = layout.Set(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr
	classmethod compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float
	format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list
	locals map max memoryview min next object oct open ord pow print property quit range repr reversed round set
	setattr slice sorted staticmethod str sum super tuple type vars zip
	BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup GeneratorExit KeyboardInterrupt
	NotImplemented StopAsyncIteration StopIteration SystemExit Warning
	ArithmeticError AssertionError AttributeError BufferError EOFError FloatingPointError ImportError IndexError
	KeyError LookupError MemoryError NameError NotImplementedError OSError OverflowError RecursionError
	ReferenceError RuntimeError SyntaxError SystemError TimeoutError TypeError ValueError ZeroDivisionError`)

// IsBuiltin reports whether name is a builtin function or class, or a common exception.
func IsBuiltin(name string) bool { return builtinNames[name] }
