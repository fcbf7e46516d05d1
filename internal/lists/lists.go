// Package lists has what package slices lacks.
package lists

// Map returns what f gives for each item. The result is never nil.
func Map[T, U any](list []T, f func(T) U) []U {
	mapped := make([]U, len(list))
	for i, item := range list {
		mapped[i] = f(item)
	}
	return mapped
}
