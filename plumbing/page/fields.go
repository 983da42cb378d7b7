package page

import (
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"gitctx/plumbing/text/invisible"
)

type shape int

const (
	textShape shape = iota
	listShape
)

// shapeOf says what one of our keys holds.
func shapeOf(key string) (s shape, known bool) {
	switch key {
	case "schema", "slug", "type", "author", "agent", "created", "updated", "parent_sha", "reasoning_summary":
		return textShape, true
	case "sources", "related", "tags", "code", "supersedes":
		return listShape, true
	}
	return textShape, false
}

func (p *Page) set(e entry) (err *ParseError) {
	if len(e.comments) > 0 {
		p.Extra = append(p.Extra, Field{commentKey(e.key), strings.Join(e.comments, "\n")})
	}
	switch e.key {
	case "", "slug", "type", "parent_sha":
	case "schema":
		err = e.checkSchema()
	case "author":
		p.Author, err = e.text()
	case "agent":
		p.Agent, err = e.text()
	case "reasoning_summary":
		p.Summary, err = e.text()
	case "created":
		p.Created, err = e.time()
	case "updated":
		p.Updated, err = e.time()
	case "sources":
		p.Sources, err = e.slugs()
	case "related":
		p.Related, err = e.slugs()
	case "supersedes":
		p.Supersedes, err = e.slugs()
	case "tags":
		p.Tags, err = e.names()
		p.Tags = NormalizeTags(p.Tags)
	case "code":
		p.Code, err = e.anchors()
	default:
		var value string
		value, err = e.yaml()
		p.Extra = append(p.Extra, Field{e.key, value})
	}
	return err
}

func (e entry) checkSchema() *ParseError {
	schema, err := e.text()
	switch {
	case err != nil || schema == "" || schema == Schema:
		return err
	case strings.HasPrefix(schema, "ctx.page.v"):
		return errorAt(e.line, "schema %.40q is newer than this git-ctx, which reads %s: upgrade git-ctx", schema, Schema)
	}
	return errorAt(e.line, "unknown schema %.40q: write %s, or remove the line", schema, Schema)
}

// scalars gives a value, or the items of a list, as text.
func (e entry) scalars() ([]string, *ParseError) {
	nodes := []*yaml.Node{e.value}
	if e.value.Kind == yaml.SequenceNode {
		nodes = e.value.Content
	}
	texts := make([]string, 0, len(nodes))
	for _, n := range nodes {
		if n.Kind != yaml.ScalarNode {
			return nil, errorAt(n.Line, "%s takes text, not nested keys or lists: put the value in quotes", e.key)
		}
		if n.Tag != "!!null" {
			texts = append(texts, n.Value)
		}
	}
	return texts, nil
}

func (e entry) text() (string, *ParseError) {
	texts, err := e.scalars()
	return invisible.OneLine(strings.Join(texts, ", ")), err
}

// names reads a list, which may be typed as "a, b" or "[[a]] [[b]]".
func (e entry) names() ([]string, *ParseError) {
	names, err := e.scalars()
	if e.value.Kind == yaml.ScalarNode && len(names) == 1 {
		names = strings.Split(strings.ReplaceAll(names[0], "]] [[", "]],[["), ",")
	}
	return names, err
}

func (e entry) slugs() ([]string, *ParseError) {
	names, err := e.names()
	return cleanSlugs(names), err
}

func (e entry) time() (time.Time, *ParseError) {
	text, err := e.text()
	if err != nil || text == "" {
		return time.Time{}, err
	}
	t, ok := ParseTime(text)
	if !ok {
		return t, errorAt(e.line, "%s is not a date: write it as 2026-07-28 or 2026-07-28T14:02:11Z", e.key)
	}
	return t, nil
}

// ParseTime reads a date, with or without a time. One with no zone is in UTC.
func ParseTime(text string) (time.Time, bool) {
	for _, layout := range [...]string{
		time.RFC3339, "2006-1-2", "2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05Z0700",
		"2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2 15:04:05Z07:00", "2006-1-2 15:04:05 Z07:00", "2006-1-2 15:04:05 Z0700",
		"2006/1/2", "January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006",
	} {
		if t, err := time.Parse(layout, text); err == nil {
			t = t.UTC()
			return t, t.Year() > 0 && t.Year() <= 9999
		}
	}
	return time.Time{}, false
}

func (e entry) anchors() ([]Anchor, *ParseError) {
	var anchors []Anchor
	items := e.value.Content
	switch e.value.Kind {
	case yaml.ScalarNode:
		refs, err := e.names()
		for _, ref := range cleanList(refs) {
			anchors = append(anchors, Anchor{Ref: ref})
		}
		return anchors, err
	case yaml.MappingNode:
		items = []*yaml.Node{e.value}
	}
	for _, item := range items {
		a, err := readAnchor(item)
		if err != nil {
			return nil, err
		}
		if a.Ref != "" {
			anchors = append(anchors, a)
		}
	}
	return anchors, nil
}

func readAnchor(n *yaml.Node) (a Anchor, err *ParseError) {
	if n.Kind != yaml.MappingNode {
		a.Ref, err = entry{key: "code", value: n}.text()
		return a, err
	}
	for i := 0; i < len(n.Content) && err == nil; i += 2 {
		switch e := (entry{key: n.Content[i].Value, value: n.Content[i+1]}); e.key {
		case "ref":
			a.Ref, err = e.text()
		case "commit":
			a.Commit, err = e.text()
		case "fingerprint":
			a.Fingerprint, err = e.text()
		default:
			err = errorAt(n.Line, "a code anchor is a path, or has the keys ref, commit and fingerprint, not %.40q", e.key)
		}
	}
	if err == nil && a.Ref == "" {
		err = errorAt(n.Line, "this code anchor has no ref")
	}
	return a, err
}

// yaml encodes the value of an unknown key.
func (e entry) yaml() (string, *ParseError) {
	if v := e.value; v.Kind == yaml.ScalarNode && v.Style&yaml.TaggedStyle == 0 && !strings.ContainsAny(v.Value, "\n\t") {
		if v.Style == 0 {
			return v.Value, nil
		}
		return quote(v.Value), nil
	}
	// Pages are stored in this layout; the library's own would fold long lines.
	out, err := yaml.Dump(e.value, yaml.WithV3Defaults(), yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		return "", errorAt(e.line, "the value of %q cannot be kept: %v", e.key, err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
