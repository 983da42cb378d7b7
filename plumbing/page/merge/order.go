package merge

import (
	"cmp"
	"strings"
)

// order starts from their order, and puts in the sections that I added or moved
// or that they removed, each after the section that it follows on my side.
func (m *merger) order(own, other []*section) []*section {
	theirPrevious := make(map[*section]*section, len(other))
	for j := 1; j < len(other); j++ {
		theirPrevious[other[j]] = other[j-1]
	}
	myPlace, disputed := map[*section]bool{}, false
	for j, s := range own[1:] {
		switch {
		case s.theirs == nil, s.mine.moved && !s.theirs.moved:
			myPlace[s] = true
		case s.mine.moved && theirPrevious[s] != own[j]:
			disputed, myPlace[s] = true, m.favor != Theirs
		}
	}
	if disputed {
		const where = "order of sections"
		m.conflict(Conflict{Where: where, Mine: outline(own), Theirs: outline(other)}, change{part: where})
	}

	// What they put after a section that I moved goes along with it.
	next, lastFollower := make(map[*section]*section, len(other)), map[*section]*section{}
	tail, leader := other[0], (*section)(nil)
	for _, s := range other[1:] {
		switch {
		case myPlace[s]:
			leader, lastFollower[s] = s, s
		case leader != nil && s.base == nil && s.mine == nil:
			next[lastFollower[leader]], lastFollower[leader] = s, s
		default:
			next[tail], tail, leader = s, s, nil
		}
	}
	for j, s := range own[1:] {
		if !myPlace[s] {
			continue
		}
		// What they put here comes first, unless that would take s from its parent.
		after := own[j]
		for n := next[after]; n != nil && n.placedByThem() && n.level() >= s.level(); n = next[n] {
			after = n
		}
		next[cmp.Or(lastFollower[s], s)], next[after] = next[after], s
	}
	var ordered []*section
	for s := other[0]; s != nil; s = next[s] {
		ordered = append(ordered, s)
	}
	return ordered
}

// placedByThem is true of a section that only they added, or that they moved.
func (s *section) placedByThem() bool {
	return s.theirs != nil && (s.base == nil && s.mine == nil || s.theirs.moved)
}

func outline(sections []*section) string {
	var b strings.Builder
	for _, s := range sections[1:] {
		b.WriteString(s.name() + "\n")
	}
	return b.String()
}
