package anchor

import (
	"bytes"
	"crypto/sha256"
	"hash/crc32"
	"slices"
)

// digest identifies content, less its white space.
type digest [8]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:8])
}

// probe is a 24-bit hash of a few bytes: enough to point at likely places. It is never 0.
type probe uint32

func probeOf(data []byte) probe { return probe(max(crc32.ChecksumIEEE(data)&0xffffff, 1)) }

// codeFile is one version of a file.
type codeFile struct {
	path    string
	text    []byte
	dense   []byte // text without white space
	offsets []int  // where each line starts in dense, then len(dense)
	outline *outline
}

func newCodeFile(path string, text []byte) *codeFile {
	text = bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))
	s := &codeFile{path: path, text: text, dense: make([]byte, 0, len(text))}
	for line := range bytes.Lines(text) {
		s.offsets = append(s.offsets, len(s.dense))
		for _, c := range line {
			if !isSpace(c) {
				s.dense = append(s.dense, c)
			}
		}
	}
	s.offsets = append(s.offsets, len(s.dense))
	return s
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func (s *codeFile) lineCount() int { return len(s.offsets) - 1 }

func (s *codeFile) whole() Span { return Span{1, s.lineCount()} }

func (s *codeFile) blank(line int) bool { return s.offsets[line-1] == s.offsets[line] }

func (s *codeFile) content(span Span) []byte {
	return s.dense[s.offsets[span.Start-1]:s.offsets[span.End]]
}

// trim drops blank lines from both ends.
func (s *codeFile) trim(span Span) Span {
	for span.Start < span.End && s.blank(span.Start) {
		span.Start++
	}
	for span.Start < span.End && s.blank(span.End) {
		span.End--
	}
	return span
}

// from hashes the width bytes that start with a line.
func (s *codeFile) from(line, width int) probe {
	at := s.offsets[line-1]
	return probeOf(s.dense[at:min(at+width, len(s.dense))])
}

// upTo hashes the width bytes that end with a line.
func (s *codeFile) upTo(line, width int) probe {
	at := s.offsets[line]
	return probeOf(s.dense[max(at-width, 0):at])
}

// spanFrom gives the whole lines, from start on, that hold exactly size bytes.
func (s *codeFile) spanFrom(start, size int) (Span, bool) {
	end, ok := slices.BinarySearch(s.offsets, s.offsets[start-1]+size)
	return Span{start, end}, ok && size > 0
}

// linesWhere lists the lines with text that pass the test, closest to near first.
func (s *codeFile) linesWhere(near int, test func(line int) bool) []int {
	var lines []int
	for line := 1; line <= s.lineCount(); line++ {
		if !s.blank(line) && test(line) {
			lines = append(lines, line)
		}
	}
	around := Span{near, near}
	slices.SortStableFunc(lines, func(a, b int) int { return around.Distance(a) - around.Distance(b) })
	return lines
}
