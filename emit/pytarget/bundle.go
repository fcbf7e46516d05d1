package pytarget

import (
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
)

// BundledNative returns the module _native for a package whose ops lie in the extension of an earlier one.
// It imports that package first, so that the earlier of two Tensor methods wins whatever a program imports.
func BundledNative(earlier string) emit.File {
	modules := py.Symbol{Module: "sys", Name: "modules"}
	extension := py.Symbol{Module: earlier, Name: "_native"}
	module := &py.Module{Comment: emit.Header, Body: []py.Stmt{
		&py.Do{Value: &py.Call{Func: py.Attribute{Of: modules, Name: "__setitem__"}, Args: []py.Expr{py.Name("__name__"), extension}}},
	}}
	return emit.File{Path: "_native.py", Content: module.Bytes()}
}
