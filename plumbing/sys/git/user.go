package git

import (
	"cmp"
	"context"
	"os"
	"strings"
)

// CLIClient is the client name of the command line.
const CLIClient = "ctx-cli"

type clientKey struct{}

// WithClient names the MCP client on whose behalf a call runs.
func WithClient(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, clientKey{}, name)
}

// Client is the caller's name, fit for an HTTP header and a commit trailer.
func Client(ctx context.Context) string {
	name, _ := ctx.Value(clientKey{}).(string)
	name = strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return -1
		}
		return r
	}, name)
	return cmp.Or(strings.TrimSpace(name[:min(len(name), 64)]), CLIClient)
}

// User is a git identity. Either part is empty when git has none.
type User struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// User is the identity that git would give a commit's author.
func (f *Folder) User(ctx context.Context) (User, error) {
	settings, err := f.Settings(ctx)
	// These would end the name or the address in a commit's header.
	plain := strings.NewReplacer("<", "", ">", "", "\n", " ").Replace
	return User{
		Name:  plain(cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), settings.Get("author.name"), settings.Get("user.name"))),
		Email: plain(cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), settings.Get("author.email"), settings.Get("user.email"), os.Getenv("EMAIL"))),
	}, err
}

// DisplayName is the name that pages and commits carry.
func (u User) DisplayName() string { return cmp.Or(u.Name, "anonymous") }
