package main

import (
	"maps"
	"math"
	"slices"

	"gitctx/scripts/beir"
)

const depth = 10

// ndcg is nDCG@10 with linear gains, as trec_eval computes it.
func ndcg(ranked []string, grades map[string]int) float64 {
	found := make([]int, len(ranked))
	for i, id := range ranked {
		found[i] = grades[id]
	}
	ideal := slices.Sorted(maps.Values(grades))
	slices.Reverse(ideal)
	return discounted(found) / discounted(ideal)
}

func discounted(grades []int) (sum float64) {
	for i, grade := range grades[:min(len(grades), depth)] {
		sum += float64(grade) / math.Log2(float64(i+2))
	}
	return sum
}

// recall is the share of the relevant documents that are in the first five.
func recall(ranked []string, grades map[string]int) float64 {
	found := 0
	for _, id := range ranked[:min(len(ranked), 5)] {
		if grades[id] > 0 {
			found++
		}
	}
	return float64(found) / float64(len(grades))
}

// mean averages a metric over the queries first, first+step and so on.
func mean(c *beir.Collection, metric func([]string, map[string]int) float64, rankings [][]string, first, step int) float64 {
	var sum, count float64
	for i := first; i < len(c.Queries); i += step {
		sum, count = sum+metric(rankings[i], c.Grades[c.Queries[i].ID]), count+1
	}
	return sum / count
}
