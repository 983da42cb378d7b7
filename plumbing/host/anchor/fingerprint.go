package anchor

import (
	"encoding/base32"
	"encoding/binary"
	"strings"
)

const (
	fingerprintVersion = "v1"
	edgeWidth          = 32 // bytes under the head and tail probes
	contextWidth       = 64 // bytes under the before and after probes
	maxCopies          = 64 // places compared in full, which keeps repetitive files linear
)

var fingerprintEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// fingerprint recognises content, and finds it again with no history at hand.
// For a folder, size counts files and head is the probe of one file's digest.
type fingerprint struct {
	digest        digest
	size          int   // bytes, less white space
	span          Span  // where the content was
	copies        int   // how often it occurred in its file
	head, tail    probe // its first and last bytes
	before, after probe // its surroundings; 0 when a copy has the same
}

func fingerprintOf(s *codeFile, span Span) fingerprint {
	content := s.content(span)
	f := fingerprint{digest: digestOf(content), size: len(content), span: span}
	f.head, f.tail = s.from(span.Start, f.edge()), s.upTo(span.End, f.edge())
	f.before, f.after = s.upTo(span.Start-1, contextWidth), s.from(span.End+1, contextWidth)
	for _, twin := range f.copiesIn(s) {
		f.copies++
		if twin != span && s.upTo(twin.Start-1, contextWidth) == f.before {
			f.before = 0
		}
		if twin != span && s.from(twin.End+1, contextWidth) == f.after {
			f.after = 0
		}
	}
	return f
}

func (f fingerprint) edge() int { return min(f.size, edgeWidth) }

func (f fingerprint) matches(s *codeFile, span Span) bool {
	content := s.content(span)
	return len(content) == f.size && digestOf(content) == f.digest
}

// copiesIn finds the content as whole lines, closest to its old place first.
func (f fingerprint) copiesIn(s *codeFile) []Span {
	starts := s.linesWhere(f.span.Start, func(line int) bool {
		if s.from(line, f.edge()) != f.head {
			return false
		}
		span, ok := s.spanFrom(line, f.size)
		return ok && s.upTo(span.End, f.edge()) == f.tail
	})
	var copies []Span
	for _, start := range starts[:min(len(starts), maxCopies)] {
		if span, _ := s.spanFrom(start, f.size); f.matches(s, span) {
			copies = append(copies, span)
		}
	}
	return copies
}

// findIn tells the content from its twins: when one of several copies is
// missing, only the surroundings can show that ours is among those left.
func (f fingerprint) findIn(s *codeFile) (Span, bool) {
	copies := f.copiesIn(s)
	for _, span := range copies {
		if f.before != 0 && s.upTo(span.Start-1, contextWidth) == f.before ||
			f.after != 0 && s.from(span.End+1, contextWidth) == f.after {
			return span, true
		}
	}
	if len(copies) == 0 || len(copies) < f.copies {
		return Span{}, false
	}
	return copies[0], true
}

// estimateIn gives the lines that took the place of content that changed.
func (f fingerprint) estimateIn(s *codeFile) (Span, bool) {
	height := f.span.End - f.span.Start
	starts := s.linesWhere(f.span.Start, func(line int) bool { return s.from(line, f.edge()) == f.head })
	if len(starts) != 1 || f.copies > 1 {
		follows := s.linesWhere(f.span.Start, func(line int) bool {
			return f.before != 0 && s.upTo(line-1, contextWidth) == f.before
		})
		starts = append(follows, starts...)
	}
	start := f.span.Start
	if len(starts) > 0 {
		start = starts[0]
		if f.after != 0 && s.from(start, contextWidth) == f.after {
			return Span{}, false // what came before and after now touch
		}
	}
	ends := s.linesWhere(start+height, func(line int) bool {
		return (len(starts) == 0 || line >= start && line <= start+4*height+50) &&
			(s.upTo(line, f.edge()) == f.tail || f.after != 0 && s.from(line+1, contextWidth) == f.after)
	})
	switch {
	case len(ends) == 0:
		return Span{start, min(start+height, s.lineCount())}, start >= 1 && start <= s.lineCount()
	case len(starts) == 0:
		return Span{max(ends[0]-height, 1), ends[0]}, true
	}
	return Span{start, ends[0]}, true
}

func (f fingerprint) String() string {
	data := f.digest[:]
	for _, p := range []probe{f.head, f.tail, f.before, f.after} {
		data = append(data, byte(p>>16), byte(p>>8), byte(p))
	}
	for _, n := range []int{f.size, f.span.Start, f.span.End, f.copies} {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return fingerprintVersion + fingerprintEncoding.EncodeToString(data)
}

func parseFingerprint(text string) (fingerprint, bool) {
	const fixed = len(digest{}) + 4*3
	var f fingerprint
	text, ok := strings.CutPrefix(text, fingerprintVersion)
	if !ok || len(text) > 100 {
		return f, false
	}
	data, err := fingerprintEncoding.DecodeString(text)
	if err != nil || len(data) < fixed {
		return f, false
	}
	data = data[copy(f.digest[:], data):]
	for _, p := range []*probe{&f.head, &f.tail, &f.before, &f.after} {
		*p, data = probe(data[0])<<16|probe(data[1])<<8|probe(data[2]), data[3:]
	}
	for _, field := range []*int{&f.size, &f.span.Start, &f.span.End, &f.copies} {
		n, width := binary.Uvarint(data)
		if width <= 0 || n > maxFileSize {
			return f, false
		}
		*field, data = int(n), data[width:]
	}
	return f, f.span.Start <= f.span.End
}
