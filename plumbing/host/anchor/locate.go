package anchor

import "context"

// place is what one version of a file has for an anchor.
type place struct {
	found bool // something is there
	same  bool // and it is the pinned content
	span  Span
}

func (t *tree) locate(ctx context.Context, tr *trial, s *codeFile) (place, error) {
	switch tr.target.Kind {
	case Symbol:
		found, err := t.headers.definitions(ctx, s, tr.target.Symbol)
		if len(found) == 0 {
			return place{}, err
		}
		for _, d := range found {
			if !tr.pinned || tr.print.matches(s, d.span) {
				return place{true, true, d.span}, nil
			}
		}
		return place{true, false, found[0].span}, nil
	case Lines:
		if !tr.pinned {
			exists := tr.target.Lines.Start <= s.lineCount()
			return place{exists, exists, Span{tr.target.Lines.Start, min(tr.target.Lines.End, s.lineCount())}}, nil
		}
		if span, ok := tr.print.findIn(s); ok {
			return place{true, true, span}, nil
		}
		span, ok := tr.print.estimateIn(s)
		return place{ok, false, span}, nil
	default:
		return place{found: tr.target.Kind == File, same: !tr.pinned || tr.print.matches(s, s.whole())}, nil
	}
}

func (tr *trial) settle(path string, at place) {
	v := Verdict{Ref: tr.verdict.Ref, Path: path, Span: at.span}
	switch {
	case !at.found:
		v.State, v.Span = Gone, Span{}
	case !at.same:
		v.State = Changed
	case tr.pinned && (path != tr.target.Path || at.span != tr.print.span):
		v.State = Moved
	default:
		v.State = Fresh
		if tr.target.Kind == Lines && tr.pinned {
			v.Span = tr.target.Lines // with any blank lines at its ends
		}
	}
	tr.verdict = v
}
