package runtime

import (
	"reflect"
	"slices"
)

// MergeOptions folds the option structs passed to a generated function into
// one. A field that is set in a later struct wins.
func MergeOptions[T any](options []T) (merged T) {
	switch len(options) {
	case 0:
		return merged
	case 1:
		return options[0]
	}
	return mergeFields(slices.Clone(options)) // the copy keeps the common cases off the heap
}

func mergeFields[T any](options []T) T {
	merged := reflect.ValueOf(&options[0]).Elem()
	for _, later := range options[1:] {
		for field, value := range reflect.ValueOf(later).Fields() {
			if !value.IsZero() {
				merged.FieldByIndex(field.Index).Set(value)
			}
		}
	}
	return options[0]
}
