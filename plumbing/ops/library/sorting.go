package library

import (
	"slices"
)

// trueFirst compares two booleans.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// top gives the first count of items in order, without sorting the rest. Count
// is small and above 0.
func top[T any](items []T, count int, order func(a, b T) int) []T {
	kept := make([]T, 0, min(count, len(items))+1)
	for _, item := range items {
		if len(kept) < count || order(item, kept[count-1]) < 0 {
			at, _ := slices.BinarySearchFunc(kept, item, order)
			kept = slices.Insert(kept, at, item)
			kept = kept[:min(len(kept), count)]
		}
	}
	return kept
}
