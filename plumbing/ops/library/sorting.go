// Package library has the orders that several lists of pages share.
package library

import (
	"slices"
	"time"
)

// TrueFirst compares two booleans.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// NewestFirst compares the dates of two pages. A hand-written page has none
// until it is pushed, and is the newest of all.
func NewestFirst(a, b time.Time) int {
	if order := TrueFirst(a.IsZero(), b.IsZero()); order != 0 {
		return order
	}
	return b.Compare(a)
}

// Top gives the first count of items in order, without sorting the rest. Count
// is small and above 0.
func Top[T any](items []T, count int, order func(a, b T) int) []T {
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
