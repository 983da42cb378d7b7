package activity

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/text/invisible"
)

// Each person has one ref. It names a commit with no parent and no files, whose
// message lists their latest receipts, so it keeps no page and no history alive.
const (
	refPrefix    = "refs/ctx/seen/"
	refspec      = "+" + refPrefix + "*:" + refPrefix + "*"
	subject      = "Pull receipts\n\n"
	mostReceipts = 50
	longestText  = 100
)

// receipt is one pull. Anyone who can push can write one, in any name.
type receipt struct {
	Time   time.Time `json:"time"`
	Name   string    `json:"name"`
	Email  string    `json:"email"`
	Client string    `json:"client"`
	Ref    string    `json:"ref"`
	Commit string    `json:"commit"`
	Pages  int       `json:"pages"`
}

// refOf is a digest, since an address can hold what a ref's name cannot.
func refOf(user git.User) string {
	who := cmp.Or(strings.ToLower(user.Email), user.DisplayName())
	sum := sha256.Sum256([]byte(who))
	return refPrefix + hex.EncodeToString(sum[:8])
}

func (r receipt) event() Event {
	return Event{Kind: Pull, Time: r.Time, Author: r.Name, Email: r.Email, Client: r.Client, Commit: r.Commit, Pages: r.Pages}
}

// readReceipts gives the well-formed receipts of a commit, cleaned, and none
// for anything else that a ref may name.
func readReceipts(objects *store.Objects, id plumbing.Hash) []receipt {
	if id.IsZero() {
		return nil
	}
	commit, err := objects.Commit(id)
	if err != nil {
		return nil
	}
	lines := strings.SplitN(strings.TrimPrefix(commit.Message, subject), "\n", mostReceipts+1)
	// A date in the future would stay at the top of the list.
	latest := time.Now().Add(24 * time.Hour)
	var receipts []receipt
	for _, line := range lines[:min(len(lines), mostReceipts)] {
		var r receipt
		if json.Unmarshal([]byte(line), &r) != nil || !plumbing.IsHash(r.Commit) || r.Pages <= 0 || r.Time.Unix() <= 0 || r.Time.After(latest) {
			continue
		}
		r.Time, r.Name, r.Email, r.Client = r.Time.UTC(), shortLine(r.Name), shortLine(r.Email), shortLine(r.Client)
		receipts = append(receipts, r)
	}
	return receipts
}

func shortLine(text string) string {
	text = invisible.OneLine(text)
	return strings.ToValidUTF8(text[:min(len(text), longestText)], "")
}

// writeReceipts stores the newest receipts, each once. The commit is not
// signed: a key may ask for a passphrase or a touch, and nobody is there.
func writeReceipts(objects *store.Objects, user git.User, receipts []receipt) (plumbing.Hash, error) {
	slices.SortFunc(receipts, func(a, b receipt) int { return b.Time.Compare(a.Time) })
	receipts = slices.CompactFunc(receipts, func(a, b receipt) bool { return a.Time.Equal(b.Time) && a.Commit == b.Commit })
	var message strings.Builder
	message.WriteString(subject)
	encoder := json.NewEncoder(&message)
	for _, r := range receipts[:min(len(receipts), mostReceipts)] {
		if err := encoder.Encode(r); err != nil {
			return plumbing.ZeroHash, err
		}
	}
	empty, err := objects.EditTree(plumbing.ZeroHash)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return objects.WriteCommit(empty, plumbing.ZeroHash, user, message.String())
}
