package tests

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The model knows nothing of merging. Every edit carries a token that occurs
// nowhere else, and the model only tracks which tokens a person has knowingly
// given up. All others must survive.
type editModel struct {
	count    int
	replaces map[string]string // a token, and the one that it was written over
	// retired tokens were overwritten, removed or overruled by someone who saw them.
	retired map[string]bool
	// destroyed tokens were overwritten in an editor, where we cannot keep them.
	destroyed map[string]bool
	resolved  bool
}

func newEditModel() *editModel {
	return &editModel{replaces: map[string]string{}, retired: map[string]bool{}, destroyed: map[string]bool{}}
}

var (
	tokenPattern = regexp.MustCompile(`tok\d+x`)
	modelSlots   = []string{"Origin", "Alpha", "Beta"}
)

func (m *editModel) token() string {
	m.count++
	return fmt.Sprintf("tok%dx", m.count)
}

func (m *editModel) tokens() []string {
	tokens := make([]string, m.count)
	for i := range tokens {
		tokens[i] = fmt.Sprintf("tok%dx", i+1)
	}
	return tokens
}

func (m *editModel) newBody() string {
	var body strings.Builder
	for _, slot := range modelSlots {
		fmt.Fprintf(&body, "## %s\n\n%s is %s\n\n", slot, slot, m.token())
	}
	return body.String() + "## Notes\n\n- first\n"
}

func slotToken(text, slot string) string {
	_, rest, _ := strings.Cut(text, "\n"+slot+" is ")
	return tokenPattern.FindString(rest)
}

// overwrite gives a slot a new value, and returns the text and the old token.
func (m *editModel) overwrite(text, slot string) (edited, old string) {
	old, token := slotToken(text, slot), m.token()
	m.replaces[token], m.retired[old] = old, true
	return strings.Replace(text, old, token, 1), old
}

// overtype is overwrite in an editor.
func (m *editModel) overtype(text, slot string) string {
	edited, old := m.overwrite(text, slot)
	m.destroyed[old] = true
	return edited
}

// attempt forgets an edit that was refused.
func (m *editModel) attempt(edit func() (acknowledged bool)) {
	count, retired := m.count, maps.Clone(m.retired)
	if !edit() {
		m.count, m.retired = count, retired
	}
}

const (
	privateMark = "private: true\n"
	confidence  = "- in confidence"
)

// confide marks a page private, and adds what must never be shared with that mark.
func (m *editModel) confide(text string) string {
	if !strings.Contains(text, privateMark) {
		text = strings.Replace(text, "\n---\n", "\n"+privateMark+"---\n", 1)
	}
	return strings.TrimRight(text, "\n") + "\n" + confidence + " " + m.token() + "\n"
}

func (m *editModel) addNote(text string) string {
	return strings.TrimRight(text, "\n") + "\n- note " + m.token() + "\n"
}

func (m *editModel) retireAll(text string) {
	for _, token := range tokenPattern.FindAllString(text, -1) {
		m.retired[token] = true
	}
}

// overrule records a resolution. Of one page's two versions, the loser gives up
// only the slots where the winner has a value that it had not itself replaced.
func (m *editModel) overrule(winner, loser string) {
	m.resolved = true
	if slotToken(winner, "Origin") != slotToken(loser, "Origin") {
		m.retireAll(loser)
		return
	}
	for _, slot := range modelSlots {
		if won, lost := slotToken(winner, slot), slotToken(loser, slot); !slices.Contains(m.lineage(lost), won) {
			m.retired[lost] = true
		}
	}
}

func (m *editModel) lineage(token string) []string {
	var tokens []string
	for ; token != ""; token = m.replaces[token] {
		tokens = append(tokens, token)
	}
	return tokens
}

// saveLate records a save from an old buffer. Where it meets another change to the
// same lines, it wins over what only this machine has, which can then be restored.
func (m *editModel) saveLate(opened, saved, unseen, onDisk, shared string) {
	samePage := slotToken(onDisk, "Origin") == slotToken(opened, "Origin")
	m.resolved = m.resolved || !samePage
	for _, token := range tokenPattern.FindAllString(unseen, -1) {
		contested := !samePage || slices.ContainsFunc(modelSlots, func(slot string) bool {
			return strings.Contains(unseen, slot+" is "+token) && slotToken(opened, slot) != slotToken(saved, slot)
		})
		if contested && !strings.Contains(shared, token) && !strings.Contains(saved, token) {
			m.retired[token] = true
		}
	}
}
