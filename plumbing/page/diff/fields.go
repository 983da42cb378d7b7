package diff

import (
	"cmp"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
)

// FieldChange is one key of the frontmatter that differs. A list has Added and
// Removed; any other key has Old and New, which are empty where it is absent.
type FieldChange struct {
	Key     string   `json:"key"`
	Old     string   `json:"old,omitempty"`
	New     string   `json:"new,omitempty"`
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
}

// Before is the old value, or the items that went.
func (f FieldChange) Before() string { return f.Old + strings.Join(f.Removed, ", ") }

// After is the new value, or the items that came.
func (f FieldChange) After() string { return f.New + strings.Join(f.Added, ", ") }

type fieldChanges []FieldChange

func compareFields(before, after *page.Page) []FieldChange {
	changes := fieldChanges{}
	if before.Slug != "" && after.Slug != "" {
		changes.value("slug", string(before.Slug), string(after.Slug))
		changes.value("type", string(before.Type), string(after.Type))
	}
	// A hand-written page lacks these three until a push fills them in.
	if after.Author != "" {
		changes.value("author", before.Author, after.Author)
	}
	if after.Agent != "" {
		changes.value("agent", before.Agent, after.Agent)
	}
	if !before.Created.IsZero() && !after.Created.IsZero() {
		changes.value("created", before.Created.UTC().Format(time.RFC3339Nano), after.Created.UTC().Format(time.RFC3339Nano))
	}
	changes.list("sources", before.Sources, after.Sources)
	changes.list("related", before.Related, after.Related)
	changes.list("tags", before.Tags, after.Tags)
	changes.value("reasoning_summary", before.Summary, after.Summary)
	changes.list("code", anchorTexts(before.Code), anchorTexts(after.Code))
	changes.list("supersedes", before.Supersedes, after.Supersedes)
	changes.extra(before.Extra, after.Extra)
	return changes
}

func (c *fieldChanges) value(key, before, after string) {
	if before != after {
		*c = append(*c, FieldChange{Key: key, Old: before, New: after})
	}
}

func (c *fieldChanges) list(key string, before, after []string) {
	if added, removed := lists.Without(after, before), lists.Without(before, after); len(added)+len(removed) > 0 {
		*c = append(*c, FieldChange{Key: key, Added: added, Removed: removed})
	}
}

func (c *fieldChanges) extra(before, after []page.Field) {
	old := make(map[string]string, len(before))
	for _, f := range before {
		old[f.Key] = extraValue(f)
	}
	for _, f := range after {
		c.value(f.Key, old[f.Key], extraValue(f))
		delete(old, f.Key)
	}
	for _, f := range before {
		c.value(f.Key, old[f.Key], "")
	}
}

func extraValue(f page.Field) string {
	return cmp.Or(strings.TrimSpace(f.YAML), "null")
}

// anchorTexts shows the pin too, so that verifying a page is a visible change.
func anchorTexts(anchors []page.Anchor) []string {
	texts := make([]string, len(anchors))
	for i, a := range anchors {
		texts[i] = a.Ref
		if pin := strings.TrimSpace(a.Commit[:min(8, len(a.Commit))] + " " + a.Fingerprint[:min(16, len(a.Fingerprint))]); pin != "" {
			texts[i] += " (" + pin + ")"
		}
	}
	return texts
}
