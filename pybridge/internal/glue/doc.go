// Package glue is what gopy generates from package adapter, adjusted by genglue.
// It is checked in, so that users need neither gopy nor pybindgen.
package glue
