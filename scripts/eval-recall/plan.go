package main

import (
	"math/rand/v2"
	"slices"

	"gitctx/plumbing/page"
)

// kind is what a prompt should get.
type kind int

const (
	answered  kind = iota // a helpful page is in the store
	takenOut              // a task of this project, whose helpful pages are not
	foreign               // a task of another project
	smallTalk             // or a chore
	kinds
)

type prompt struct {
	text    string
	kind    kind
	form    form
	half    half
	helpful []page.Slug
}

// trial is a store, and the prompts to play against it.
type trial struct {
	set     string
	size    int
	pages   []page.Page
	prompts []prompt
}

// plan spreads a set's tasks over stores of one size, or gives none if it has
// under half as many pages. Each store answers its own tasks and none of the next one's.
func plan(s *set, all []*set, size, cases int) []trial {
	if len(s.pages) < size/2 {
		return nil
	}
	random := rand.New(rand.NewPCG(uint64(size), 1))
	tasks, fillers := s.sample(cases)
	var answers []int
	for _, t := range tasks {
		if !slices.Contains(answers, t.helpful[0]) {
			answers = append(answers, t.helpful[0])
		}
	}
	stores := max(2, (len(answers)+size-1)/size)
	storeOf := func(answer int) int { return slices.Index(answers, answer) % stores }
	trials := make([]trial, stores)
	for i := range trials {
		held := slices.DeleteFunc(slices.Clone(answers), func(answer int) bool { return storeOf(answer) != i })
		random.Shuffle(len(fillers), func(a, b int) { fillers[a], fillers[b] = fillers[b], fillers[a] })
		held = append(held, fillers[:min(len(fillers), size-len(held))]...)
		trials[i] = trial{set: s.name, size: size}
		for _, index := range held {
			trials[i].pages = append(trials[i].pages, s.pages[index])
		}
		for _, t := range tasks {
			if storeOf(t.helpful[0]) == i {
				trials[i].ask(s, t, answered)
			} else if (storeOf(t.helpful[0])+1)%stores == i && !slices.ContainsFunc(t.helpful, func(h int) bool { return slices.Contains(held, h) }) {
				trials[i].ask(s, t, takenOut)
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(all), func(other *set) bool { return other == s })
	talk, casual := linesOf(smallTalkText), linesOf(otherTeamsText)
	for i := range cases {
		next := &trials[i%stores]
		if text := casual[random.IntN(len(casual))]; len(others) == 0 || i%4 == 0 {
			next.prompts = append(next.prompts, prompt{text: text, kind: foreign, half: halfOf(text)})
		} else {
			other := others[random.IntN(len(others))]
			next.ask(other, other.tasks[random.IntN(len(other.tasks))], foreign)
		}
		if i < len(talk) {
			text := talk[(i+size)%len(talk)]
			next.prompts = append(next.prompts, prompt{text: text, kind: smallTalk, half: halfOf(text)})
		}
	}
	return trials
}

// sample picks tasks, and gives the pages that have nothing to do with them.
// A task's own text is never a page beside it.
func (s *set) sample(cases int) (tasks []task, fillers []int) {
	helpful, own := map[int]bool{}, map[int]bool{}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(s.tasks)) {
		t := s.tasks[i]
		if len(tasks) == cases || helpful[t.own] || slices.ContainsFunc(t.helpful, func(h int) bool { return own[h] }) {
			continue
		}
		tasks, own[t.own] = append(tasks, t), true
		for _, h := range t.helpful {
			helpful[h] = true
		}
	}
	for i := range s.pages {
		if !helpful[i] && !own[i] {
			fillers = append(fillers, i)
		}
	}
	return tasks, fillers
}

func (t *trial) ask(from *set, asked task, k kind) {
	var helpful []page.Slug
	for _, index := range asked.helpful {
		helpful = append(helpful, from.pages[index].Slug)
	}
	for f, text := range asked.prompts {
		if text != "" {
			t.prompts = append(t.prompts, prompt{text, k, form(f), from.halfOf(asked), helpful})
		}
	}
}
