package page_test

import (
	"testing"

	"gitctx/plumbing/page"
)

func TestMarkIsReadAsPeopleTypeIt(t *testing.T) {
	header := func(lines string) string { return "---\n" + lines + "\n---\nNotes.\n" }
	for text, want := range map[string]bool{
		header("private: true"):                    true,
		header("draft: True"):                      true,
		header("draft: yes"):                       true,
		header(`private: "true"`):                  true,
		header(`"private": 'on'`):                  true,
		header("Private: TRUE"):                    true,
		header("private:true"):                     true,
		header("tags: a\nDraft:true"):              true,
		header("private : true"):                   true,
		header("  private: true"):                  true,
		header("private: true # not false"):        true,
		header("private:"):                         true,
		header("draft: until Friday"):              true,
		header("draft: [false]"):                   true,
		header("{draft: true}"):                    true,
		header("private: false\ndraft: 1"):         true,
		header("private = true"):                   true,
		"\uFEFF---\r\ndraft: true\r\n---\r\nA":     true,
		"+++\ndraft = true\n+++\nNotes.":           true,
		"---\ntags: a\n---\n" + header("draft: y"): true,

		header("private: false"):        false,
		header(`Draft: "No" # at last`): false,
		header("draft: off"):            false,
		header("# private: true"):       false,
		header("drafted: true"):         false,
		header("api:\n  private: true"): false,
		"Set this:\n\nprivate: true\n":  false,
	} {
		ref := page.Ref{Type: page.Concept, Slug: "notes"}
		parsed, err := page.Parse(ref, []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		again, _ := page.Parse(ref, parsed.Bytes())
		if parsed.IsLocal() != want || again.IsLocal() != want {
			t.Errorf("%q: local is %v, and %v once rewritten; want %v", text, parsed.IsLocal(), again.IsLocal(), want)
		}
	}
}
