package anchor

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/text/invisible"
)

const (
	commitsExamined = 200
	commitsNamed    = 5
)

// past answers questions about HEAD's history. A question that git cannot
// answer, as in a shallow or partial clone, is no evidence and no error.
type past struct {
	*tree
	bases map[string]string // merge base with HEAD, by pinned commit
	blobs map[string]digest // of folders' members
	logs  map[string][]step
}

// step is a commit that touched an anchor's path.
type step struct {
	Commit
	parents []string // the nearest that touched it too
}

// version is what one commit has for an anchor. The zero value is nothing.
type version struct {
	same    bool
	content digest
}

func newPast(t *tree) *past {
	return &past{tree: t, bases: map[string]string{}, blobs: map[string]digest{}, logs: map[string][]step{}}
}

// consult turns a stale verdict into Unmerged where history shows that the code
// has not arrived, and otherwise, if asked, names the commits that changed it.
func (p *past) consult(ctx context.Context, tr *trial, explain bool) {
	base := tr.commit
	if tr.origin.Standing != ancestor {
		base = p.base(ctx, tr.commit)
	}
	diverged := base != "" && !strings.HasPrefix(base, tr.commit) && tr.origin.Standing != copied
	if !diverged && !explain || p.head() == "" {
		return
	}
	paths := slices.Compact([]string{tr.target.Path, tr.verdict.Path})
	steps, err := p.log(ctx, base, paths)
	if err != nil {
		return
	}
	commits := []string{p.head()}
	for _, s := range steps {
		commits = append(append(commits, s.Hash), s.parents...)
	}
	slices.Sort(commits)
	versions, err := p.versions(ctx, tr, paths, slices.Compact(commits))
	if err != nil {
		return
	}
	occurred := false
	for _, v := range versions {
		occurred = occurred || v.same
	}
	if diverged && !occurred && len(steps) < commitsExamined {
		tr.verdict.State, tr.verdict.Cause = Unmerged, ""
		return
	}
	if explain {
		tr.verdict.Uncommitted = versions[p.head()].same
		if !tr.verdict.Uncommitted && (occurred || base != "") {
			tr.verdict.blame(steps, versions)
		}
	}
}

// blame names the latest commits that changed the code since it was last
// intact, and the first. A merge is named only if no other commit did it.
func (v *Verdict) blame(steps []step, versions map[string]version) {
	var commits, merges []Commit
	intact := map[string]bool{} // the code was as pinned there, or later
	for _, s := range steps {
		changed := slices.ContainsFunc(s.parents, func(parent string) bool { return versions[parent] != versions[s.Hash] })
		switch {
		case intact[s.Hash] || versions[s.Hash].same:
			for _, parent := range s.parents {
				intact[parent] = true
			}
		case changed && len(s.parents) > 1:
			merges = append(merges, s.Commit)
		case changed:
			commits = append(commits, s.Commit)
		}
	}
	if len(commits) == 0 {
		commits = merges[max(len(merges)-1, 0):]
	}
	v.MoreCommits = max(len(commits)-commitsNamed, 0)
	if v.Commits = commits; v.MoreCommits > 0 {
		v.Commits = append(commits[:commitsNamed-1], commits[len(commits)-1])
	}
	v.Uncounted = len(steps) == commitsExamined && len(intact) == 0
}

func (p *past) base(ctx context.Context, commit string) string {
	base, known := p.bases[commit]
	if !known && commit != "" {
		base, _ = p.git.Line(ctx, "merge-base", commit, "HEAD")
		p.bases[commit] = base
	}
	return base
}

// log lists the commits after base that touched the paths, newest first.
func (p *past) log(ctx context.Context, base string, paths []string) ([]step, error) {
	args := []string{"rev-list", "--topo-order", "--parents", "--max-count=" + strconv.Itoa(commitsExamined), "--format=%an%x00%as%x00%s", "HEAD"}
	if base != "" {
		args = append(args, "^"+base)
	}
	args = append(append(args, "--"), paths...)
	key := strings.Join(args, "\x00")
	if steps, ok := p.logs[key]; ok {
		return steps, nil
	}
	out, err := p.git.Run(ctx, args...)
	if err != nil {
		return nil, err
	}
	var steps []step
	for lines := strings.Split(string(out), "\n"); len(lines) >= 2; lines = lines[2:] {
		hashes, fields := strings.Fields(lines[0]), strings.Split(lines[1], "\x00")
		if len(hashes) >= 2 && len(fields) == 3 {
			steps = append(steps, step{
				Hash: hashes[1], parents: hashes[2:], Author: invisible.Remove(fields[0]), Date: fields[1], Subject: invisible.Remove(fields[2]),
			})
		}
	}
	p.logs[key] = steps
	return steps, nil
}

func (p *past) versions(ctx context.Context, tr *trial, paths, commits []string) (map[string]version, error) {
	if tr.target.Kind == Folder {
		return p.folderVersions(ctx, tr, commits)
	}
	var names []string
	for _, commit := range commits {
		for _, path := range paths {
			names = append(names, commit+":"+path)
		}
	}
	versions := map[string]version{}
	return versions, p.eachBlob(ctx, names, func(i int, text []byte) error {
		commit, s := commits[i/len(paths)], newCodeFile(paths[i%len(paths)], text)
		at, err := p.locate(ctx, tr, s)
		if tr.target.Kind == File {
			at.span = s.whole()
		}
		if at.found && !versions[commit].same {
			versions[commit] = version{at.same, digestOf(s.content(at.span))}
		}
		return err
	})
}

func (p *past) folderVersions(ctx context.Context, tr *trial, commits []string) (map[string]version, error) {
	versions := map[string]version{}
	for _, commit := range commits {
		entries, err := p.git.List(ctx, "ls-tree", "-r", "-z", commit, "--", tr.target.Path)
		if err != nil {
			return nil, err
		}
		var blobs, unread []string
		for _, entry := range entries {
			if fields := strings.Fields(entry); len(fields) > 2 && strings.HasPrefix(fields[0], "100") {
				blobs = append(blobs, fields[2])
				if _, ok := p.blobs[fields[2]]; !ok {
					unread = append(unread, fields[2])
				}
			}
		}
		err = p.eachBlob(ctx, unread, func(i int, text []byte) error {
			p.blobs[unread[i]] = digestOf(newCodeFile("", text).dense)
			return nil
		})
		if err != nil {
			return nil, err
		}
		content := folderFingerprint(blobs, p.blobs).digest
		versions[commit] = version{content == tr.print.digest, content}
	}
	return versions, nil
}

// eachBlob visits those of the named objects that exist and are files of a readable size.
func (t *tree) eachBlob(ctx context.Context, names []string, visit func(i int, text []byte) error) error {
	return t.git.Objects(ctx, names, maxFileSize, func(i int, o git.Object) error {
		if o.Kind != "blob" {
			return nil
		}
		return visit(i, o.Data)
	})
}
