// Package python holds the Python sources that every generated package shares.
// It is free of cgo, so that the generator can copy them.
package python

import (
	"embed"
	"io/fs"
)

//go:embed package/*.py package/*.pyi
var embedded embed.FS

// Sources returns the files that go beside a package's generated modules.
func Sources() fs.FS {
	sources, err := fs.Sub(embedded, "package")
	if err != nil {
		panic(err) // only for a malformed name
	}
	return sources
}
