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

// Config is .contexo/config.toml, which stays on this machine.
type Config struct {
	// Remote is a remote name of the host, a URL or a path. Empty means the embedded remote.
	Remote string `toml:"remote"`
	Ref    string `toml:"ref"`
	// Address is where Remote led when a person chose it, without credentials.
	Address string `toml:"address,omitempty"`
	// Activity publishes pull receipts.
	Activity bool `toml:"activity"`
	// Recall, when false, keeps hooks from handing pages to agents. If set, it overrides the team's.
	Recall *bool `toml:"recall,omitempty"`
	// Timeout is how many seconds the server may stay silent; 0 means the default.
	Timeout int `toml:"timeout,omitzero"`
}

func (l *Layout) configPath() string { return filepath.Join(l.Dir, "config.toml") }

// configCopy is the last config.toml that could be read. It outlives .contexo.
func (l *Layout) configCopy() string { return l.LocalPath("config.toml") }

// CurrentConfig reads config.toml each time: a server outlives `remote set`.
func (l *Layout) CurrentConfig() (Config, error) {
	copied, copyErr := os.ReadFile(l.configCopy())
	data, err := os.ReadFile(l.configPath())
	if errors.Is(err, fs.ErrNotExist) {
		data, err = copied, copyErr
	}
	config := Config{Activity: true}
	if err == nil {
		if err = toml.Unmarshal(data, &config); err != nil {
			err = fault.New(fault.Failed, "correct that line, or delete the file and run `git ctx init`", "read %s: %w", l.configPath(), err)
		}
	}
	config.Ref = cmp.Or(config.Ref, DefaultRef)
	if err != nil || bytes.Equal(data, copied) || !l.HasStore() {
		return config, err
	}
	// A checkout writes over ignored files, and the code's author must not choose where pages go.
	if copyErr == nil && l.IsCommitted(context.Background(), "config.toml") {
		return config, l.CommittedError()
	}
	_ = files.Write(l.configCopy(), data, 0o600) // a read-only disk can still be read
	return config, nil
}

// IsCommitted reports whether the host tracks a file of .contexo, or with "" any.
func (l *Layout) IsCommitted(ctx context.Context, file string) bool {
	tracked, _ := git.In(filepath.Dir(l.Dir)).Line(ctx, "ls-files", "--", ":(icase)"+path.Join(filepath.Base(l.Dir), file))
	return tracked != ""
}

// CommittedError refuses a .contexo that came with the code.
func (l *Layout) CommittedError() error {
	return fault.New(fault.Failed, "check what it holds, then stop tracking it: `git rm -r --cached "+filepath.Base(l.Dir)+"`",
		"%s is committed to this repository", filepath.Base(l.Dir))
}

// Wiped reports whether .contexo has been deleted, and is not yet whole again.
func (l *Layout) Wiped() bool { return !files.Exists(l.configPath()) && files.Exists(l.configCopy()) }

// RestoreConfig is the last step of bringing .contexo back.
func (l *Layout) RestoreConfig() error {
	data, err := os.ReadFile(l.configCopy())
	if err != nil {
		return err
	}
	return files.Write(l.configPath(), data, 0o600)
}

// SaveConfig writes config.toml, private because a URL can hold credentials.
func (l *Layout) SaveConfig(config Config) error {
	data, err := toml.Marshal(config)
	if err != nil {
		return fmt.Errorf("encode %s: %w", l.configPath(), err)
	}
	return cmp.Or(files.Write(l.configPath(), data, 0o600), files.Write(l.configCopy(), data, 0o600))
}
