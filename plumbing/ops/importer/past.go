package importer

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitctx/plumbing/sys/git"
)

// mostMoves bounds how often a file is followed into yet another folder.
const mostMoves = 10

// past is what git knows of a file.
type past struct {
	author           string // of the commit that first added it
	created, updated time.Time
	names            []string // that it has had, from the top of the repository
}

// pasts asks git about the whole folder at once, and again with the places that
// its files came from. A folder that git does not know has none.
func (p place) pasts(ctx context.Context, documents []*incoming) map[string]past {
	if !p.inGit {
		return nil
	}
	// A partial clone would download every version to compare them. It gets exact renames only.
	repository := git.In(p.dir).WithEnv("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	prefix, err := repository.Line(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil
	}
	pasts, asked := map[string]past{}, map[string]bool{}
	input, likeness := "HEAD\n--\n.\n", "-M"
	for range mostMoves {
		fields, err := repository.WithInput(strings.NewReader(input)).List(ctx, "log", "--stdin", "-z", "--reverse", "--topo-order", "--full-diff",
			"--no-relative", "--name-status", likeness, "--no-show-signature", "--no-follow", "--format=@%at %aN")
		if err != nil && likeness == "-M" {
			likeness = "-M100%"
			continue
		} else if err != nil {
			break
		}
		byPath, before := replay(fields), len(asked)
		for _, d := range documents {
			pasts[d.file] = byPath[prefix+d.file]
			for _, name := range pasts[d.file].names {
				if !strings.HasPrefix(name, prefix) && !asked[name] && !strings.ContainsAny(name, "\r\n") {
					asked[name], input = true, input+":(top,literal)"+name+"\n"
				}
			}
		}
		if len(asked) == before {
			break
		}
	}
	return pasts
}

// replay reads a log with statuses, oldest first.
func replay(fields []string) map[string]past {
	pasts := map[string]past{}
	var commit past
	for ; len(fields) > 1; fields = fields[1:] {
		switch status := strings.TrimLeft(fields[0], "\n"); {
		case strings.HasPrefix(status, "@"):
			stamp, author, _ := strings.Cut(status[1:], " ")
			seconds, _ := strconv.ParseInt(stamp, 10, 64)
			commit = past{author: author, created: time.Unix(seconds, 0).UTC(), updated: time.Unix(seconds, 0).UTC()}
		case strings.HasPrefix(status, "R") && len(fields) > 2:
			known := pasts[fields[1]]
			if known.author == "" {
				known = commit
			} else if status != "R100" {
				known.updated = commit.updated
			}
			known.names = append(slices.Clip(known.names), fields[1])
			pasts[fields[2]] = known
			fields = fields[2:]
		case status != "":
			known := pasts[fields[1]]
			if known.author == "" { // one that is deleted and put back keeps its past
				known = commit
			}
			known.updated = commit.updated
			pasts[fields[1]] = known
			fields = fields[1:]
		}
	}
	return pasts
}
