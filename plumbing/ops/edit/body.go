package edit

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/frame"
)

// body is the text that a write was given, less our own framing.
type body struct {
	*page.Page
	// version names the one that it was shown from, if it says.
	version string
}

var errPartial = fault.New(fault.Failed, "start from `git ctx show SLUG --raw`, or change one section with ctx_edit_page",
	"the text is only a part of the page, as a read cut it; nothing was written")

func readBody(ref page.Ref, text string) (body, error) {
	if len(text) > page.MaxSize {
		return body{}, tooLarge(ref)
	}
	origin := frame.OriginOf(text)
	if origin.Cut || origin.Section && origin.Path == ref.Path() {
		return body{}, errPartial
	}
	given, err := page.Parse(ref, []byte(text))
	if bad, ok := errors.AsType[*page.ParseError](err); ok {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return body{}, fault.New(fault.Failed, "save it as UTF-8", "line %d of the body is not UTF-8 text; nothing was written", bad.Line)
		}
		return body{}, fault.New(fault.Failed, "correct that line", "line %d of the body: %s; nothing was written", bad.Line, bad.Cause)
	}
	given.Body = frame.Unframe(given.Body)
	given.Unstack(func(data []byte) *page.Page {
		lower, _ := page.Parse(ref, data)
		return lower
	})
	if strings.TrimSpace(given.Body) == "" {
		return body{}, fault.New(fault.Usage, "give it some text: `git ctx write` reads standard input", "the body is empty; nothing was written")
	}
	given.InheritMark([]byte("---\n" + origin.Marks + "---\n"))
	if origin.Path != ref.Path() || strings.Trim(origin.Version, "0123456789abcdef") != "" {
		origin.Version = ""
	}
	return body{given, origin.Version}, nil
}

// origin is the version that the text was copied from, if that is not the file's.
func (b body) origin(ctx context.Context, p *source.Source, view *store.View, file store.Local) *page.Page {
	if b.version == "" && !b.Updated.IsZero() {
		if origin := source.OriginOf(view, p.Store.Trail()[b.Ref], b.Page); origin != nil {
			return origin.Page
		}
	}
	if strings.HasPrefix(file.Blob.String(), b.version) {
		return nil
	}
	// The store has every version that was shown.
	blob, _ := p.StoreGit().Line(ctx, "rev-parse", "--verify", "--quiet", b.version+"^{blob}")
	shown, _ := view.Page(b.Ref, plumbing.NewHash(blob))
	return shown
}

// takeKeys copies the keys that a body's own frontmatter has.
func takeKeys(draft, given *page.Page) {
	for field, value := range map[*[]string][]string{
		&draft.Tags: given.Tags, &draft.Related: given.Related, &draft.Sources: given.Sources, &draft.Supersedes: given.Supersedes,
	} {
		if len(value) > 0 {
			*field = value
		}
	}
	draft.Summary = cmp.Or(given.Summary, draft.Summary)
	for _, field := range given.Extra {
		draft.SetField(field)
	}
}
