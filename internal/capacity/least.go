package capacity

import (
	"cmp"

	"poolcheck/internal/model"
)

// Least returns the lowest of the known values, the first on a tie; it is unknown if all are.
func Least[T cmp.Ordered](values ...model.Value[T]) model.Value[T] {
	var least model.Value[T]
	for _, value := range values {
		if value.Known() && (!least.Known() || value.V < least.V) {
			least = value
		}
	}
	return least
}
