package transcript

import (
	"bytes"
	"io"
	"iter"
	"slices"
)

const chunkSize = 32 << 10

// line is a line of the file, of which only the start need be in memory.
type line struct {
	offset, length int64
	head           []byte // valid until the next line
}

// linesBackward yields the lines of the last limit bytes of a file, last line
// first, in constant memory. It stops at a read error.
func linesBackward(file io.ReaderAt, size, limit int64) iter.Seq[line] {
	return func(yield func(line) bool) {
		// Each read runs headSize into the chunk before, for lines that start near its end.
		buffer := make([]byte, chunkSize+headSize)
		end := size // of the line that comes next
		var starts []int
		for stop := size; stop > 0 && size-stop < limit; {
			from := max(stop-chunkSize, 0)
			chunk := buffer[:min(stop+headSize, size)-from]
			if n, _ := file.ReadAt(chunk, from); n < len(chunk) {
				return
			}
			if starts = starts[:0]; from == 0 {
				starts = append(starts, 0)
			}
			for at := 0; ; {
				i := bytes.IndexByte(chunk[at:stop-from], '\n')
				if i < 0 {
					break
				}
				at += i + 1
				starts = append(starts, at)
			}
			for _, start := range slices.Backward(starts) {
				offset := from + int64(start)
				if offset < end && !yield(line{offset, end - offset, chunk[start:min(end-from, int64(len(chunk)))]}) {
					return
				}
				end = offset
			}
			stop = from
		}
	}
}

func (l line) whole(file io.ReaderAt) []byte {
	if int64(len(l.head)) == l.length {
		return l.head
	}
	data := make([]byte, l.length)
	n, _ := file.ReadAt(data, l.offset) // a short line fails to parse, and is skipped
	return data[:n]
}
