package finding

import "slices"

// Without returns the elements of list that are not among others, in their order.
func Without[T comparable](list, others []T) []T {
	isOther := make(map[T]bool, len(others))
	for _, other := range others {
		isOther[other] = true
	}

	var rest []T
	for _, element := range list {
		if !isOther[element] {
			rest = append(rest, element)
		}
	}
	return rest
}

// IsReordered reports whether the names that both lists have stand in another order.
func IsReordered(old, next []string) bool {
	if slices.Equal(old, next) {
		return false
	}
	keptInOld := Without(old, Without(old, next))
	keptInNext := Without(next, Without(next, old))
	return !slices.Equal(keptInOld, keptInNext)
}
