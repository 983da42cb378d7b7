package git

import (
	"os"
	"slices"
)

// SensitiveVariables are what git and its credential helpers need to reach a
// server, among the variables whose name or value can look like a secret.
func SensitiveVariables() []string {
	return []string{
		"SSH_AUTH_SOCK", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN",
		"HTTPS_PROXY", "https_proxy", "http_proxy", "ALL_PROXY", "all_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CERT", "GIT_SSL_KEY", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL",
	}
}

// UserVariables are those through which a user sets git up.
func UserVariables() []string {
	return slices.Concat(SensitiveVariables(), []string{
		"NO_PROXY", "no_proxy", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "GIT_ASKPASS", "GH_HOST", "GH_CONFIG_DIR",
		"GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME", "GNUPGHOME",
		"XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", // the desktop's keyring
	})
}

// UnsetBlankVariables undoes a parent's passing on of a variable that it lacks
// as an empty one. To git, that means no proxy, or an author without a name.
func UnsetBlankVariables() {
	for _, name := range SensitiveVariables() {
		if os.Getenv(name) == "" {
			_ = os.Unsetenv(name)
		}
	}
}
