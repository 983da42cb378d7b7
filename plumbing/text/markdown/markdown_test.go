package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitctx/plumbing/text/markdown"
)

const document = "intro\n# Title\n```\n## fenced\n```\n## Notes ##\none\n### Deep\n> ## quoted\n\n<!--\n## hidden\n-->\nUnder\n---\n## Notes\ntwo"

func TestSections(t *testing.T) {
	t.Parallel()
	var got []string
	for _, s := range markdown.Sections(document) {
		got = append(got, fmt.Sprint(s.Line, ":", s.Level, ":", s.Heading))
	}
	if want := []string{"1:0:", "2:1:Title", "6:2:Notes", "8:3:Deep", "14:2:Under", "16:2:Notes"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindSection(t *testing.T) {
	t.Parallel()
	for heading, want := range map[string]string{
		"## under":  "Under\n---\n",
		"Notes (1)": "## Notes ##\none\n### Deep\n> ## quoted\n\n<!--\n## hidden\n-->\n",
		"Notes (2)": "## Notes\ntwo",
		"Title":     document[len("intro\n"):],
		"Notes":     `2 sections are headed "Notes": add the number of one, as in "Notes (2)"`,
		"fenced":    `no section "fenced": the page has "Title", "Notes", "Deep", "Under", "Notes"`,
	} {
		start, end, err := markdown.FindSection(document, heading)
		got := document[start:end]
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", heading, got, want)
		}
	}
}

func TestStripComments(t *testing.T) {
	t.Parallel()
	for in, want := range map[string]string{
		"a <!-- x --> b":                    "a  b",
		"a\n  <!-- x\n\ny -->\nb\n":         "a\nb\n",
		"<div>\n<!--\n\nx\n\n-->\n</div>":   "<div>\n</div>",
		"- a <!-- ` --> b `\n":              "- a  b `\n",
		"a\n\n<!-- never closed\n\nx":       "a\n\n",
		"``` <!-- x -->\ncode\n```":         "``` \ncode\n```",
		"`<!-- x -->` and ``<!-- ` -->``":   "",
		"```html\n<!-- x -->\n```\n":        "",
		"- a\n  ~~~\n  <!-- x -->\n  ~~~":   "",
		"a\n\n    <!-- x -->\n":             "",
		"a <!-- b\n\nc --> d, \\<!-- e -->": "",
	} {
		if want == "" {
			want = in
		}
		if got := markdown.StripComments(in); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestEndlessNestingIsReadAsText(t *testing.T) {
	t.Parallel()
	for _, mark := range []string{">", "- "} {
		if got := markdown.Paragraphs(strings.Repeat(mark, 1000) + "x"); len(got) != 1 || mark == "- " && !strings.HasPrefix(got[0].Text, "- - ") {
			t.Errorf("%q: got %.80v", mark, got)
		}
	}
}

func TestRestoreComments(t *testing.T) {
	t.Parallel()
	const old = "## A\n<!-- one -->\ntext <!-- two -->\n## B\nend\n"
	for rewrite, want := range map[string]string{
		"## A\ntext \n## B\nend\n":       old,
		"new\n## A\ntext \n## B\nmore\n": "new\n## A\n<!-- one -->\ntext <!-- two -->\n## B\nmore\n",
		"## A\nother\n## B\n":            "## A\n<!-- one -->\n<!-- two -->\nother\n## B\n",
		"all new <!-- two -->":           "all new <!-- two -->\n<!-- one -->\n",
		"```\ntext \n```\n":              "```\ntext \n```\n<!-- one -->\n<!-- two -->\n",
	} {
		if got := markdown.RestoreComments(old, rewrite); got != want {
			t.Errorf("%q: got %q, want %q", rewrite, got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	t.Parallel()
	const body = "[a](a.md#top) [`b`](<b c.md> \"t\") ![i](i(1).png) [u](https://x.test/y)\n" +
		"[[wiki#Part|text]] `[[code]]` \\[[escaped]] <!-- [c](c.md) --> [[1]](n%20o.md)\n\n[def]: ../d.md\n[^1]: note\n\n    [e](e.md)\n"
	var got []string
	for _, l := range markdown.Links(body) {
		got = append(got, fmt.Sprint(l.Line, "|", l.Path(), "|", l.Fragment, "|", l.Wiki))
	}
	want := []string{"1|a.md|top|false", "1|b c.md||false", "1|i(1).png||false", "1|||false", "2|wiki|Part|true", "2|n o.md||false", "4|../d.md||false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	rewritten := markdown.RewriteLinks("[a](a.md#top) [[a|text]] `[[a]]`", func(l markdown.Link) string { return "z" + l.Target })
	if want := "[a](za.md#top) [[za|text]] `[[a]]`"; rewritten != want {
		t.Errorf("got %q, want %q", rewritten, want)
	}
}

func TestFirstSentence(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		"# T\n\n<!-- no. -->\nWe use **`retry_policy`**, e.g. in\n[v1.2](x.md). More.": "We use retry_policy, e.g. in v1.2.",
		"```\ncode.\n```\n| a |\n|---|\n\n[![ci](b.svg)](c)\n\n決めた。次。":                 "決めた。",
		"# T\n- first item\n- second":    "first item",
		"# Only a title":                 "Only a title",
		strings.Repeat("word ", 100_000): strings.Repeat("word ", 39) + "word…",
		"":                               "",
	} {
		if got := markdown.FirstSentence(body); got != want {
			t.Errorf("%.40q: got %q, want %q", body, got, want)
		}
	}
}

func TestAnyBodyIsSplitAndRestoredWhole(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{
		"a", "é", " ", "\t", "\n", "\n\n", "# ", "## b\n", "---", "```", "`", "> ", "- ", "<!--", "-->", "<div>", "[", "]", "(", ")", ":", "\\", "#",
	})
	rapid.Check(t, func(t *rapid.T) {
		body := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "body"), "")
		var joined string
		for _, s := range markdown.Sections(body) {
			joined += s.Text
		}
		relinked := markdown.RewriteLinks(body, func(l markdown.Link) string { return l.Target })
		restored := markdown.RestoreComments(body, markdown.StripComments(body))
		if joined != body || relinked != body || restored != body {
			t.Fatalf("joined %q, relinked %q, restored %q", joined, relinked, restored)
		}
		if rewrite := markdown.RestoreComments(body, "new\n\n"+markdown.StripComments(body)); !strings.Contains(rewrite, "new\n") {
			t.Fatalf("the rewrite was lost: %q", rewrite)
		}
		if sentence := markdown.FirstSentence(body); strings.Contains(sentence, "\n") {
			t.Fatalf("more than a line: %q", sentence)
		}
	})
}

func TestObsidianComments(t *testing.T) {
	t.Parallel()
	for in, want := range map[string]string{
		"a %% x %% b%%x%% c":                           "a  b c",
		"a\n\n%%\nx\n\n## x\n\n```\nx\n```\n%%\nb":     "a\n\nb",
		"%% x\n\n- x %%\nb":                            "b",
		"a %% x\n\nx %%\nb":                            "a \nb",
		"%%\nx\n\nx\n%%\na\n%%\nx\n\nx\n%%\n":          "a\n",
		"- a %%x in 2030%% b %%x 2%%\n":                "- a  b \n",
		"%%\nx 100%% x\n%%\nb":                         "b",
		"a %% x <!-- x --> x %% b <!-- %% --> c":       "a  b  c",
		"100%% sure %% x %%":                           "100%% sure ",
		"a lone %% here\n\n%%\nx\n\nx\n%%\nb":          "a lone %% here\n\nb",
		"%% is modulo\n\nb %% x %%":                    "%% is modulo\n\nb ",
		"> %%\n> x\n>\n> x\n> %%\n":                    "> \n",
		"%%\n\nnever closed":                           "",
		"one %% here\n\nand one %% there":              "",
		"from 50%% to 100%%, by %d%% or %.1f%%":        "",
		"write %% as in 100%%":                         "",
		"`%% a %%` and \\%% b \\%%":                    "",
		"```mermaid\n%% a\n%% b\n```\n\n    %% c %%\n": "",
	} {
		if want == "" {
			want = in
		}
		if got := markdown.StripComments(in); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
	body := "%%\n" + strings.Repeat("Aside. ", 5000) + "\n\n## Aside\n\n[[aside]]\n%%\n\nShown.\n"
	if first := markdown.FirstSentence(body); first != "Shown." || len(markdown.Sections(body)) != 1 || len(markdown.Links(body)) != 0 {
		t.Errorf("a long comment gives the sentence %q, a section or a link", first)
	}
}

func TestFindSectionIgnoresPunctuationLast(t *testing.T) {
	t.Parallel()
	const body = "## Next steps\n## Why?\n## Why\n## C++\n## The `pull` step\n## v1.2\n"
	for heading, want := range map[string]string{
		"next-steps": "## Next steps\n", "**Next Steps:**": "## Next steps\n", "## next_steps?": "## Next steps\n",
		"why": "## Why\n", "why?": "## Why?\n", "the pull step": "## The `pull` step\n", "why!": "", "C#": "", "C": "", "v12": "", "?": "",
	} {
		if start, end, _ := markdown.FindSection(body, heading); body[start:end] != want {
			t.Errorf("%q: got %q, want %q", heading, body[start:end], want)
		}
	}
}
