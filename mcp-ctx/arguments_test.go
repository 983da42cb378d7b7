package main

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"gitctx/plumbing/page"
)

type sampleArguments struct {
	Slug    page.Slug   `arg:"slug,required"`
	Type    page.Type   `arg:"type"`
	Tags    []string    `arg:"tags"`
	Slugs   []page.Slug `arg:"slugs"`
	Summary *string     `arg:"summary"`
	Limit   int         `arg:"limit"`
	Full    bool        `arg:"full"`
	Keep    string      `arg:"keep" enum:"mine,theirs"`
}

func decodeSample(t *testing.T, text string) (sampleArguments, error) {
	t.Helper()
	var sent map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &sent); err != nil {
		t.Fatal(err)
	}
	return decode[sampleArguments]("tool", parametersOf[sampleArguments](), sent)
}

func TestArgumentsAreUnderstood(t *testing.T) {
	for rest, want := range map[string]sampleArguments{
		`"tags": null, "summary": null`: {},
		`"tags": [], "summary": ""`:     {Tags: []string{}, Summary: new("")},
		`"tags": ""`:                    {Tags: []string{}},
		`"tags": "x, y"`:                {Tags: []string{"x", "y"}},
		`"tags": "[\"x, y\", \"z\"]"`:   {Tags: []string{"x, y", "z"}},
		`"tags": "['x', 'y']"`:          {Tags: []string{"x", "y"}},
		`"type": "", "keep": ""`:        {},
		`"limit": 3, "full": true`:      {Limit: 3, Full: true},
	} {
		want.Slug = "a"
		if got, err := decodeSample(t, `{"slug": "a", `+rest+`}`); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", rest, got, err)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                             "tool: slug is required",
		`{"slug": ""}`:                   "tool: slug is required",
		`{"slug": 1}`:                    "slug must be a string, not 1",
		`{"slug": "a b"}`:                `page: invalid slug "a b"`,
		`{"slug": "a", "slugs": "b,.c"}`: `page: invalid slug ".c"`,
		`{"slug": "a", "type": "note"}`:  `page: invalid type "note"`,
		`{"slug": "a", "tag": "x"}`:      `unknown argument "tag"`,
		`{"slug": "a", "tags": [1]}`:     "tags must be a list of strings",
		`{"slug": "a", "limit": "3"}`:    "limit must be a whole number",
		`{"slug": "a", "limit": -1}`:     "limit must not be negative",
		`{"slug": "a", "full": "true"}`:  "full must be true or false",
		`{"slug": "a", "keep": "both"}`:  "keep must be one of [mine theirs]",
	} {
		if _, err := decodeSample(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
