package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Setting is one entry of git's configuration.
type Setting struct {
	Scope string // system, global, local, worktree or command
	Key   string // section and name in lower case
	Value string
}

// Settings is a configuration in the order that git read it.
type Settings []Setting

// Folder is git as the user has it set up in one folder, which need not be in a repository.
type Folder struct {
	Runner
	mu       sync.Mutex
	settings Settings
}

// Dir is where git runs.
func (r Runner) Dir() string { return r.dir }

// Settings is the effective configuration, read once.
func (f *Folder) Settings(ctx context.Context) (_ Settings, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.settings == nil {
		f.settings, err = f.listSettings(ctx)
	}
	return f.settings, err
}

// ForgetSettings makes a long-lived process see later changes to the configuration.
func (f *Folder) ForgetSettings() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settings = nil
}

func (r Runner) listSettings(ctx context.Context) (Settings, error) {
	out, err := r.Run(ctx, "config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	var settings Settings
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 2; fields = fields[2:] {
		key, value, hasValue := strings.Cut(fields[1], "\n")
		if !hasValue {
			value = "true"
		}
		settings = append(settings, Setting{Scope: fields[0], Key: key, Value: value})
	}
	return settings, nil
}

// Get gives the value that wins for key, or "".
func (s Settings) Get(key string) string {
	for _, setting := range slices.Backward(s) {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}

// Enabled reads key as a boolean.
func (s Settings) Enabled(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s.Get(key)))
}

// WithSettings replaces the settings given on the command line or in the
// environment. They travel in the environment, since they can hold tokens and
// a command line is visible to other users.
func (r Runner) WithSettings(settings Settings) Runner {
	pairs := []string{"GIT_CONFIG_PARAMETERS=", fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings))}
	for i, s := range settings {
		pairs = append(pairs, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.Key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.Value))
	}
	return r.WithEnv(pairs...)
}

// All gives every value of key, in order.
func (s Settings) All(key string) []string {
	var values []string
	for _, setting := range s {
		if setting.Key == key {
			values = append(values, setting.Value)
		}
	}
	return values
}
