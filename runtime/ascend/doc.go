// Package ascend is the driver of [rt.Ascend]. Importing it registers it:
//
//	import _ "github.com/goopgen/go-opgen/runtime/ascend"
//
// A package with kernels in C++, and every Python package, has done so. It needs cgo,
// but nothing of Huawei's to build: it loads CANN when such a device is first asked for.
package ascend
