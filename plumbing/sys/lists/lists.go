// Package lists has the few steps on slices that package slices lacks.
package lists

import "slices"

// Map gives what each item becomes. The result is never nil.
func Map[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// Set is true for each of the items.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// ByKey looks items up. Of several with one key, the last counts.
func ByKey[T any, K comparable](items []T, key func(T) K) map[K]T {
	byKey := make(map[K]T, len(items))
	for _, item := range items {
		byKey[key(item)] = item
	}
	return byKey
}

// Without gives the items that others lacks, in their order.
func Without[T comparable](items, others []T) []T {
	skip := Set(others)
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return skip[item] })
}

// AppendNew adds an item that the list lacks. It suits short lists.
func AppendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
