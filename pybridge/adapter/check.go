package adapter

import (
	"encoding/json"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/opcheck"
)

// CheckOp runs opcheck with its options as JSON, and registers a pair: whether the op has failed, and the report.
func CheckOp(library, op, options string, hasReference bool, reference int64) (int64, error) {
	found, err := rt.FindOp(library, op)
	if err != nil {
		return 0, err
	}
	var parsed opcheck.Options
	if err := json.Unmarshal([]byte(options), &parsed); err != nil {
		return 0, rt.ErrValue.Errorf("%w", err)
	}
	if hasReference {
		f, err := Python.Callable(reference)
		if err != nil {
			return 0, err
		}
		parsed.References = map[string]rt.Callable{op: f}
	}
	report, err := opcheck.Op(Python.Context(), found, parsed)
	if err != nil {
		return 0, err
	}
	return Python.Give(tuple(rt.ValueOf(report.Failure != nil), rt.ValueOf(report.String())))
}

// OpNames registers the names of a library's ops.
func OpNames(library string) (int64, error) {
	lib, err := rt.FindLibrary(library)
	if err != nil {
		return 0, err
	}
	var names []string
	for _, op := range lib.Ops() {
		names = append(names, op.Name)
	}
	return Python.Give(rt.ValueOf(names))
}
