package layout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// DefaultRef is no branch, so pushing to it starts no CI.
const DefaultRef = "refs/ctx/main"

// TeamFile is the committed file, at the top of the host, that spares teammates the flags.
const TeamFile = ".contexo.toml"

// Config is .contexo/config.toml, which stays on this machine.
type Config struct {
	// Remote is a remote name of the host, a URL or a path. Empty means the embedded remote.
	Remote string `toml:"remote"`
	Ref    string `toml:"ref"`
	// Address is where Remote led when a person chose it, without credentials.
	Address string `toml:"address,omitempty"`
	// Activity publishes pull receipts.
	Activity bool `toml:"activity"`
	// Timeout is how many seconds the server may stay silent; 0 means the default.
	Timeout int `toml:"timeout,omitzero"`
}

// Team is the content of [TeamFile].
type Team struct {
	Remote string `toml:"remote,omitempty"`
	Ref    string `toml:"ref,omitempty"`
	// Review makes every push a proposal.
	Review bool `toml:"review,omitempty"`
	// Activity, when false, turns pull receipts off for everyone.
	Activity *bool `toml:"activity,omitempty"`
}

func (w *Workspace) configPath() string { return filepath.Join(w.Dir, "config.toml") }

// configCopy is the last config.toml that could be read. It outlives .contexo.
func (w *Workspace) configCopy() string { return w.LocalPath("config.toml") }

// CurrentConfig reads config.toml each time: a server outlives `remote set`.
func (w *Workspace) CurrentConfig() (Config, error) {
	copied, copyErr := os.ReadFile(w.configCopy())
	data, err := os.ReadFile(w.configPath())
	if errors.Is(err, fs.ErrNotExist) {
		data, err = copied, copyErr
	}
	config := Config{Activity: true}
	if err == nil {
		err = parseTOML(w.configPath(), data, &config)
	}
	config.Ref = cmp.Or(config.Ref, DefaultRef)
	if err != nil || bytes.Equal(data, copied) || !w.HasStore() {
		return config, err
	}
	// A checkout writes over ignored files, and the code's author must not choose where pages go.
	if copyErr == nil && w.IsCommitted(context.Background(), "config.toml") {
		return config, w.CommittedError()
	}
	_ = files.Write(w.configCopy(), data, 0o600) // a read-only disk can still be read
	return config, nil
}

// IsCommitted reports whether the host tracks a file of .contexo, or with "" any.
func (w *Workspace) IsCommitted(ctx context.Context, file string) bool {
	tracked, _ := git.In(filepath.Dir(w.Dir)).Line(ctx, "ls-files", "--", ":(icase)"+path.Join(DirName, file))
	return tracked != ""
}

// CommittedError refuses a .contexo that came with the code.
func (w *Workspace) CommittedError() error {
	return fault.New(fault.Failed, "check what it holds, then stop tracking it: `git rm -r --cached "+DirName+"`",
		"%s is committed to this repository", DirName)
}

// Wiped reports whether .contexo has been deleted, and is not yet whole again.
func (w *Workspace) Wiped() bool { return !exists(w.configPath()) && exists(w.configCopy()) }

// RestoreConfig is the last step of bringing .contexo back.
func (w *Workspace) RestoreConfig() error {
	data, err := os.ReadFile(w.configCopy())
	if err != nil {
		return err
	}
	return files.Write(w.configPath(), data, 0o600)
}

// SaveConfig writes config.toml, private because a URL can hold credentials.
func (w *Workspace) SaveConfig(config Config) error {
	data, err := toml.Marshal(config)
	if err != nil {
		return fmt.Errorf("encode %s: %w", w.configPath(), err)
	}
	return cmp.Or(files.Write(w.configPath(), data, 0o600), files.Write(w.configCopy(), data, 0o600))
}

// Team reads [TeamFile]; without one the result is empty.
func (w *Workspace) Team() (Team, error) {
	var team Team
	if err := readTOML(filepath.Join(w.Root, TeamFile), &team); !errors.Is(err, fs.ErrNotExist) {
		return team, err
	}
	return team, nil
}

func readTOML[T Config | Team](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return parseTOML(path, data, into)
}

func parseTOML[T Config | Team](path string, data []byte, into *T) error {
	if err := toml.Unmarshal(data, into); err != nil {
		return fault.New(fault.Failed, "correct that line, or delete the file and run `git ctx init`", "read %s: %w", path, err)
	}
	return nil
}
