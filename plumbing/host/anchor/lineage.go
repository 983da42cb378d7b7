package anchor

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/lists"
)

// standing is how a pinned commit relates to HEAD.
type standing string

const (
	missing  standing = ""         // this clone does not have it
	ancestor standing = "ancestor" // of HEAD
	copied   standing = "copied"   // a rebase or a squash brought its changes
	apart    standing = "apart"    // on a branch that is not merged here
	unclear  standing = "unclear"  // no ancestor, and history says no more
)

// origin is a pinned commit's standing, with what that was drawn from.
type origin struct {
	Standing standing
	Branch   string   // one that has the commit
	Tips     []string // of the branches that were examined
	Files    []string // that they changed
}

// lineage is the origin of each pinned commit, kept from one HEAD to the next.
type lineage map[string]origin

const lineageLayout = "1"

// trace finds the origins of the anchors' commits. It starts no process while
// HEAD stays where it is and all of them are merged.
func (t *tree) trace(ctx context.Context, path string, anchors []page.Anchor) (lineage, error) {
	if !slices.ContainsFunc(anchors, func(a page.Anchor) bool { return isObjectName(a.Commit) }) || t.head() == "" {
		return nil, ctx.Err()
	}
	key := lineageLayout + t.boundary()
	head, known := readLineage(path, key)
	if head != t.head() {
		move := t.moveFrom(ctx, head)
		maps.DeleteFunc(known, move.unsettles)
	}
	asked := map[string]bool{}
	for _, a := range anchors {
		o := known[a.Commit]
		if isObjectName(a.Commit) && (o.Standing == missing || o.Standing == apart && !t.branches().hasAll(o.Tips)) {
			asked[a.Commit] = true
		}
	}
	found := lineage{}
	err := t.place(ctx, slices.Collect(maps.Keys(asked)), found)
	if maps.Copy(known, found); len(found) > 0 || head != t.head() && ctx.Err() == nil {
		known.write(path, key, t.head())
	}
	return known, err
}

// place adds the origins of those commits that this clone has.
func (t *tree) place(ctx context.Context, commits []string, found lineage) error {
	hashes, err := t.resolve(ctx, commits)
	if err != nil || len(hashes) == 0 {
		return err
	}
	unmerged, err := t.beyond(ctx, hashes, t.head())
	if err != nil {
		return err
	}
	// The main line is never squashed into another, so its many commits need no examining.
	var aside map[string]bool
	mainLine := branch{}
	if len(unmerged) > 0 {
		if mainLine = t.branches().mainLine(); mainLine.tip != "" {
			if aside, err = t.beyond(ctx, hashes, mainLine.tip); err != nil {
				return err
			}
		}
	}
	for name, hash := range hashes {
		o := origin{Standing: ancestor}
		if unmerged[hash] && aside != nil && !aside[hash] {
			o = origin{Standing: apart, Branch: mainLine.name, Tips: []string{mainLine.tip}}
		} else if unmerged[hash] {
			o = t.examine(ctx, hash)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		found[name] = o
	}
	return nil
}

// resolve gives the whole hash of each of the commits that this clone has.
func (t *tree) resolve(ctx context.Context, commits []string) (map[string]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	// Unlike cat-file, this does not fail on a commit that a partial clone lacks.
	out, err := t.git.WithInput(strings.NewReader(strings.Join(commits, "\n")+"\n")).
		Line(ctx, "rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
	present, hashes := strings.Fields(out), map[string]string{}
	slices.Sort(present)
	for _, name := range commits {
		if i, _ := slices.BinarySearch(present, name); i < len(present) && strings.HasPrefix(present[i], name) {
			hashes[name] = present[i]
		}
	}
	return hashes, err
}

// beyond lists the commits that lead to one of hashes and not to tip.
func (t *tree) beyond(ctx context.Context, hashes map[string]string, tip string) (map[string]bool, error) {
	input := strings.Join(slices.AppendSeq([]string{"^" + tip}, maps.Values(hashes)), "\n") + "\n"
	out, err := t.git.WithInput(strings.NewReader(input)).Line(ctx, "rev-list", "--stdin")
	return lists.Set(strings.Fields(out)), err
}

// mark says on a verdict whether its page comes from a branch that is not merged here.
func (o origin) mark(v Verdict) Verdict {
	if v.Unmerged = o.Standing == apart || v.State == Unmerged; v.Unmerged {
		v.Branch = o.Branch
	}
	return v
}

// Nearly all commits are ancestors, which need only be listed.
func readLineage(path, key string) (head string, known lineage) {
	content, _ := cache.ReadFile(path, key)
	others, ancestors, _ := strings.Cut(content, "\n")
	head, others, _ = strings.Cut(others, " ")
	if known = (lineage{}); others != "{}" {
		_ = json.Unmarshal([]byte(others), &known)
	}
	for commit := range strings.FieldsSeq(ancestors) {
		known[commit] = origin{Standing: ancestor}
	}
	return head, known
}

func (l lineage) write(path, key, head string) {
	others, ancestors := lineage{}, []string{}
	for commit, o := range l {
		if o.Standing == ancestor {
			ancestors = append(ancestors, commit)
		} else {
			others[commit] = o
		}
	}
	data, _ := json.Marshal(others)
	cache.WriteFile(path, key, []byte(head+" "+string(data)+"\n"+strings.Join(ancestors, "\n")))
}
