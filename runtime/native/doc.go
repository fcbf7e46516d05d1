// Package native is the runtime's edge to C: it runs kernels that sit behind the
// C ABI in runtime/include, runs the ops that C calls, and exchanges tensors
// through DLPack. It needs cgo.
package native

// cgo does not notice an edit to a header outside this folder. This import
// embeds the headers, so it changes with them and forces a rebuild.
import _ "github.com/goopgen/go-opgen/runtime/include" // see above
