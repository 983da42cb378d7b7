package report

import (
	"strings"
	"testing"
)

func TestJSONListsAreNeverNull(t *testing.T) {
	type inner struct{ Tags []string }
	type outer struct {
		inner
		Items   []inner
		Pointer *inner
	}
	shared := outer{Items: []inner{{}}, Pointer: &inner{}}
	text, err := JSON(shared)
	if got := strings.Join(strings.Fields(text), ""); err != nil || got != `{"Tags":[],"Items":[{"Tags":[]}],"Pointer":{"Tags":[]}}` {
		t.Errorf("got %s, %v", got, err)
	}
	if shared.Items[0].Tags != nil || shared.Pointer.Tags != nil {
		t.Error("the caller's value was changed")
	}
	if text, _ := JSON([]inner(nil)); text != "[]\n" {
		t.Errorf("got %q", text)
	}
}

func TestJSONTextsAreClean(t *testing.T) {
	if text, _ := JSON([]struct{ Path string }{{"a\u202e\u200bb"}}); !strings.Contains(text, `"ab"`) {
		t.Errorf("got %q", text)
	}
}
