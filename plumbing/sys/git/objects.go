package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// Object is a git object, as [Runner.Objects] reads it.
type Object struct {
	ID, Kind string
	Data     []byte
}

// Objects visits those of the named objects that exist and have at most limit bytes.
func (r Runner) Objects(ctx context.Context, names []string, limit int, visit func(i int, o Object) error) error {
	if len(names) == 0 {
		return nil
	}
	return r.WithInput(strings.NewReader(strings.Join(names, "\n")+"\n")).Stream(ctx, func(out io.Reader) error {
		in := bufio.NewReader(out)
		for i := range names {
			header, err := in.ReadString('\n')
			if strings.HasSuffix(header, " missing\n") {
				continue
			}
			var o Object
			var size int
			if err == nil {
				_, err = fmt.Sscan(header, &o.ID, &o.Kind, &size)
			}
			if err == nil && size > limit {
				_, err = in.Discard(size + 1)
			} else if err == nil {
				data := make([]byte, size+1)
				if _, err = io.ReadFull(in, data); err == nil {
					o.Data = data[:size]
					err = visit(i, o)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, "cat-file", "--batch")
}

// IsAncestor is false also when git cannot tell.
func (r Runner) IsAncestor(ctx context.Context, commit, of string) bool {
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", commit, of)
	return err == nil
}
