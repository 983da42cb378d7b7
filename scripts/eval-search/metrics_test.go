package main

import (
	"math"
	"testing"
)

func TestMetrics(t *testing.T) {
	ranked, grades := []string{"x", "low", "y", "z", "w", "high"}, map[string]int{"high": 2, "low": 1}
	// (1/log2(3) + 2/log2(7)) / (2 + 1/log2(3))
	if got := ndcg(ranked, grades); math.Abs(got-0.5106) > 1e-4 {
		t.Errorf("nDCG@10 is %f", got)
	}
	if got := recall(ranked, grades); got != 0.5 {
		t.Errorf("recall@5 is %f", got)
	}
}
