// Package include holds the C ABI of kernels and the C++ headers on top of it.
// They need no Go, so the same kernel can be linked into any host.
package include

import "embed"

// Headers has the folder opgen, which the generator copies beside its C++.
//
//go:embed opgen
var Headers embed.FS
