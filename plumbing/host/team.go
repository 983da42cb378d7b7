package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"gitctx/plumbing/sys/fault"
)

// TeamFile is the committed file, at the top of the host, that spares teammates the flags.
const TeamFile = ".contexo.toml"

// Team is the content of [TeamFile].
type Team struct {
	Remote string `toml:"remote,omitempty"`
	Ref    string `toml:"ref,omitempty"`
	// Review makes every push a proposal.
	Review bool `toml:"review,omitempty"`
	// Activity, when false, turns pull receipts off for everyone.
	Activity *bool `toml:"activity,omitempty"`
	// Recall, when false, keeps hooks from handing pages to agents.
	Recall *bool `toml:"recall,omitempty"`
}

// ErrUnknownKey comes with the settings that are known. Whatever sends something
// must stop at it: a mistyped key could be a rule that is being skipped.
var ErrUnknownKey = errors.New("has the unknown key")

// Team reads [TeamFile]; without one the result is empty.
func (h *Host) Team() (Team, error) {
	data, err := os.ReadFile(filepath.Join(h.Root, TeamFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Team{}, err
	}
	return parseTeam(TeamFile, data)
}

// AllowsReceipts is false also when the team's settings cannot be read.
func (h *Host) AllowsReceipts() bool {
	team, err := h.Team()
	return err == nil && (team.Activity == nil || *team.Activity)
}

func parseTeam(name string, data []byte) (Team, error) {
	var team Team
	meta, err := toml.Decode(string(data), &team)
	if err != nil {
		return team, fault.New(fault.Failed, "correct that line", "read %s: %w", name, err)
	}
	known := teamKeys()
	keys := meta.Keys()
	for i, key := range keys {
		opensTable := i+1 < len(keys) && len(keys[i+1]) > len(key)
		if opensTable || len(key) == 1 && slices.Contains(known, key[0]) {
			continue
		}
		typed := strings.ToLower(key[len(key)-1])
		typed = typed[:min(len(typed), 100)]
		nearest := slices.MinFunc(known, func(a, b string) int { return editDistance(typed, a) - editDistance(typed, b) })
		fix := "correct or remove it; if a later git-ctx knows it, upgrade"
		if len(key) > 1 {
			fix = "keys go at the top of the file, under no [table]"
		}
		return team, fault.New(fault.Failed, fix, "%s %w %.100q; the nearest known key is %q", name, ErrUnknownKey, key.String(), nearest)
	}
	return team, nil
}

func teamKeys() (keys []string) {
	for field := range reflect.TypeFor[Team]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		keys = append(keys, key)
	}
	return keys
}

// editDistance counts the bytes to delete and insert to turn a into b.
func editDistance(a, b string) int {
	common := make([]int, len(b)+1)
	for i := range len(a) {
		above := slices.Clone(common)
		for j := range len(b) {
			if common[j+1] = max(common[j], above[j+1]); a[i] == b[j] {
				common[j+1] = above[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}
