package web

import "math"

type point struct{ X, Y float64 }

// The canvas that a graph is laid out on.
const (
	canvasWidth  = 1100
	canvasHeight = 620
	canvasMargin = 40
)

// layOut places n nodes so that linked ones are near each other: edges pull like
// springs and all nodes repel. The same graph always gives the same picture.
func layOut(n int, edges [][2]int) []point {
	const (
		rounds      = 200
		gravity     = 0.9 // keeps unconnected parts in view
		goldenAngle = 2.399963
	)
	at := make([]point, n)
	degree := make([]float64, n)
	for i := range at {
		sin, cos := math.Sincos(goldenAngle * float64(i))
		at[i] = point{cos * math.Sqrt(float64(i)), sin * math.Sqrt(float64(i))}
	}
	for _, e := range edges {
		degree[e[0]]++
		degree[e[1]]++
	}
	force := make([]point, n)
	push := func(a, b int, strength float64) {
		dx, dy := (at[a].X-at[b].X)*strength, (at[a].Y-at[b].Y)*strength
		force[a] = point{force[a].X + dx, force[a].Y + dy}
		force[b] = point{force[b].X - dx, force[b].Y - dy}
	}
	squared := func(a, b int) float64 {
		dx, dy := at[a].X-at[b].X, at[a].Y-at[b].Y
		return dx*dx + dy*dy + 1e-6
	}
	for round := range rounds {
		for a := range at {
			// Weaker sideways, as the canvas is wide.
			force[a] = point{-at[a].X * gravity * canvasHeight / canvasWidth, -at[a].Y * gravity}
		}
		for a := range at {
			for b := range a {
				push(a, b, 1/squared(a, b))
			}
		}
		for _, e := range edges {
			// Edges between hubs pull less, or a dense graph would collapse into a knot.
			push(e[0], e[1], -math.Sqrt(squared(e[0], e[1]))/min(degree[e[0]], degree[e[1]]))
		}
		step := 0.1 * math.Sqrt(float64(n)) * float64(rounds-round) / rounds
		for a, f := range force {
			scale := min(0.2, step/(math.Hypot(f.X, f.Y)+1e-9))
			at[a] = point{at[a].X + f.X*scale, at[a].Y + f.Y*scale}
		}
	}
	return fitToCanvas(at)
}

// fitToCanvas centres the points and spreads them, though not a few over the whole canvas.
func fitToCanvas(at []point) []point {
	const widestUnit = 170
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, p := range at {
		low = point{min(low.X, p.X), min(low.Y, p.Y)}
		high = point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	scaleX := min((canvasWidth-4*canvasMargin)/(high.X-low.X), widestUnit)
	scaleY := min((canvasHeight-2*canvasMargin)/(high.Y-low.Y), widestUnit)
	for i, p := range at {
		at[i] = point{
			math.Round(canvasWidth/2 + (p.X-(low.X+high.X)/2)*scaleX),
			math.Round(canvasHeight/2 + (p.Y-(low.Y+high.Y)/2)*scaleY),
		}
	}
	return at
}
