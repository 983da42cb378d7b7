package secrets

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

//go:embed notes.toml
var noteRules string

const (
	// Most of the library's rules want a token to end as it does in source code.
	// In prose and markdown it also ends at punctuation.
	codeEnding  = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	proseEnding = `(?:\\?['"\x60]|[\s;,)\]}*|<>!?&]|[.:](?:\s|$)|\\[nr]|$)`

	// Filters say what is no credential. A value that is called a hash is none, whichever vendor is named before it.
	namedHash = ` || (matchesAny(finding["secret"], ["^[0-9a-z]+$"]) && matchesAny(finding["match"],
		["(?i)(?:commit|revision|checksum|digest|fingerprint|sha[0-9]*)[\\W_]+[0-9a-z]+\\W*$"]))`
)

var (
	// replacedRules are made for source code; notes.toml does their work.
	replacedRules = []string{
		"generic-api-key", "generic-password", "generic-username", "generic-credential-uri", "curl-auth-header", "curl-auth-user",
		"mongodb-connection-string", "sourcegraph-access-token",
	}
	// publicValues end the names of the rules that report ids and public keys.
	publicValues = []string{"-id", "-public-key", "-pub-key", "-pub-api-key"}
	// unmistakable credentials are reported without their other half.
	unmistakable = []string{"aws-access-token", "azure-storage-account-key"}
	// secretComponents are the parts of a paired credential that are secret too; the others are names and ids.
	secretComponents = []string{
		"alibaba-sts-security-token", "exoscale-api-secret", "ovh-consumer-key", "polymarket-api-secret", "polymarket-passphrase",
	}
)

// ruleFile is the part of the library's format that applies to text. It has no
// field for validation, which would send a credential to its issuer.
type ruleFile struct {
	Filter string `toml:"filter"`
	Rules  []rule `toml:"rules"`

	newDetector func(ruleFile) (detector, error)
}

type rule struct {
	ID          string      `toml:"id"`
	Regex       string      `toml:"regex"`
	SecretGroup int         `toml:"secretGroup"`
	Keywords    []string    `toml:"keywords"`
	Filter      string      `toml:"filter"`
	Path        string      `toml:"path,omitempty"`
	SkipReport  bool        `toml:"skipReport"`
	Components  []component `toml:"components,omitempty"`
}

type component struct {
	ID       string `toml:"id"`
	Optional bool   `toml:"optional"`
	Within   string `toml:"within,omitempty"`
}

// loadRules returns the library's rules, fitted to pages, and then ours. It parses no pattern.
func loadRules() ([]ruleFile, error) {
	library, own := ruleFile{newDetector: newLibraryDetector}, ruleFile{newDetector: newNoteDetector}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &library); err != nil {
		return nil, err
	}
	library.Filter += namedHash
	library.Rules = slices.DeleteFunc(library.Rules, func(r rule) bool {
		return r.Path != "" || slices.Contains(replacedRules, r.ID)
	})
	for i := range library.Rules {
		library.Rules[i].fitToPages()
	}
	err := toml.Unmarshal([]byte(noteRules), &own)
	return []ruleFile{library, own}, err
}

func (r *rule) fitToPages() {
	if start, ok := strings.CutSuffix(r.Regex, codeEnding); ok {
		r.Regex = start + proseEnding
	}
	if slices.Contains(unmistakable, r.ID) {
		r.Components = nil
	}
	if slices.ContainsFunc(publicValues, func(end string) bool { return strings.HasSuffix(r.ID, end) }) {
		r.SkipReport = true
	}
}

// reach is how much text around a match bears on it.
func (r *rule) reach() int {
	if len(r.Components) > 0 {
		return pairedReach
	}
	return nearby
}
