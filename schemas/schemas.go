// Package schemas has the JSON Schemas of specs and of the config, for editors.
package schemas

import "embed"

// Files are spec.json, paddle.json and config.json.
//
//go:embed *.json
var Files embed.FS
