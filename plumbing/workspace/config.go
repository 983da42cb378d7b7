package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/fault"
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

func readConfig(path string) (Config, error) {
	config := Config{Activity: true}
	err := readTOML(path, &config)
	config.Ref = cmp.Or(config.Ref, DefaultRef)
	return config, err
}

// CurrentConfig reads config.toml again: a server outlives `remote set`.
func (w *Workspace) CurrentConfig() (Config, error) { return readConfig(w.configPath()) }

// SaveConfig writes config.toml, private because a URL can hold credentials.
func (w *Workspace) SaveConfig(config Config) error {
	w.Config = config
	data, err := toml.Marshal(config)
	if err != nil {
		return fmt.Errorf("encode %s: %w", w.configPath(), err)
	}
	return atomicfile.Write(w.configPath(), data, 0o600)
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
	if err := toml.Unmarshal(data, into); err != nil {
		return fault.New(fault.Failed, "correct that line, or delete the file and run `git ctx init`", "read %s: %w", path, err)
	}
	return nil
}
