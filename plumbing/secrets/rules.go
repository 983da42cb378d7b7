package secrets

import (
	"strings"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/regexp"
	"github.com/pelletier/go-toml/v2"
)

const (
	genericRule = "generic-api-key"

	// Most of the library's rules want a token to end as it does in source code.
	// In prose and markdown it also ends at punctuation.
	codeEnding  = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	proseEnding = `(?:\\?['"\x60]|[\s;,)\]}*|<>!?&]|[.:](?:\s|$)|\\[nr]|$)`

	tokenizerTest = `|| filter.failsTokenEfficiency(finding["secret"])`

	// Filters say what is no credential. A hash that pins a page to code is none,
	// whatever the anchored file is called.
	pinnedHash = ` || (matchesAny(finding["secret"], ["^[0-9a-z]+$"]) && matchesAny(finding["match"], ["(?:commit: \"?[0-9a-f]+|fingerprint: v1[a-z2-7]+)[^0-9A-Za-z]*$"]))`
	// Nor is a word that stands in for a password, or describes one.
	standIn = ` || matchesAny(finding["secret"], ["(?i)^(?:[[]redacted .*|pass(?:w(?:or)?d)?|secret|change_?(?:me|it)|example|postgres|required|optional|hashed|hidden|empty|unset|disabled|enabled|unchanged)[.]?$"])`
)

// secretComponents are the parts of a paired credential that are secret too; the others are names and ids.
var secretComponents = []string{
	"alibaba-sts-security-token", "exoscale-api-secret", "ovh-consumer-key", "polymarket-api-secret", "polymarket-passphrase",
}

// loadRules returns the library's built-in rules, fitted to pages.
func loadRules() (*config.Config, error) {
	cfg, err := config.Default()
	if err != nil {
		return nil, err
	}
	cfg.Prefilter = "" // it judges file names, and we scan text
	cfg.Filter += pinnedHash
	for id, rule := range cfg.Rules {
		rule.ValidateExpr = "" // would send the credential to its issuer
		if rule.Regex != nil {
			rule.Regex = regexp.MustCompile(forProse(rule.Regex.String()))
		}
		switch id {
		case "aws-access-token", "azure-storage-account-key":
			rule.Components = nil // unmistakable without their other half
		case "generic-password":
			// The user name and 16 KB around each match only grade a finding, which we do not use.
			rule.Components = nil
			rule.Filter = strings.ReplaceAll(rule.Filter, " 8192", " 100") + standIn
		case "generic-credential-uri":
			rule.Filter += standIn
		case genericRule:
			// The tokenizer takes 60 ms to load, so it is asked last.
			rule.Filter = strings.Replace(rule.Filter, tokenizerTest, "", 1) + tokenizerTest
		}
		cfg.Rules[id] = rule
	}
	for _, rule := range ownRules() {
		rule.Specificity = config.DefaultRuleSpecificity
		cfg.Rules[rule.RuleID] = rule
		for _, keyword := range rule.Keywords {
			cfg.Keywords[keyword] = struct{}{}
			cfg.KeywordToRules[keyword] = append(cfg.KeywordToRules[keyword], rule.RuleID)
		}
	}
	return cfg, nil
}

func forProse(pattern string) string {
	if start, ok := strings.CutSuffix(pattern, codeEnding); ok {
		return start + proseEnding
	}
	return pattern
}

// outline is as much of a rule as the screen needs.
type outline struct {
	ID, Regex, Path string
	Keywords        []string
	SkipReport      bool
}

// loadOutlines reads the rules of [loadRules] in a fraction of its time, as it parses no pattern.
func loadOutlines() ([]outline, error) {
	var file struct{ Rules []outline }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		return nil, err
	}
	for i, rule := range file.Rules {
		file.Rules[i].Regex = forProse(rule.Regex)
	}
	for _, rule := range ownRules() {
		file.Rules = append(file.Rules, outline{ID: rule.RuleID, Regex: rule.Regex.String(), Keywords: rule.Keywords})
	}
	return file.Rules, nil
}

// ownRules cover what notes and transcripts hold more often than source code does.
func ownRules() []config.Rule {
	return []config.Rule{{
		// The library wants the END line, which a shortened turn has lost.
		RuleID:   "private-key-part",
		Keywords: []string{"-----begin"},
		Regex:    regexp.MustCompile(`-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s>]|\\[nr])+[A-Za-z0-9+/=]{40,})+(?:(?:[\s>]|\\[nr])+[A-Za-z0-9+/=]+\.\.\.)?`),
	}, {
		RuleID:   "aws-secret-key",
		Keywords: []string{"aws", "secretaccesskey", "secret_access_key", "secret access key"},
		Regex:    regexp.MustCompile(`(?i:aws[ _.-]?secret(?:[ _.-]?key)?|secret[ _.-]?access[ _.-]?key)(?: is)?[\s'"\x60*:=|]{1,8}([A-Za-z0-9/+]{40})` + proseEnding),
		Filter:   `entropy(finding["secret"]) <= 4.0 || finding["secret"] endsWith "EXAMPLEKEY"`,
	}, {
		// The library wants a password to end its line, as in a file of settings.
		RuleID:   "password-in-text",
		Keywords: []string{"passw"},
		Regex:    regexp.MustCompile(`(?i:passw(?:or)?d)['"*\x60]{0,2}(?: ?[:=]| is)\*{0,2} ?['"\x60]?([A-Za-z0-9][\w!#$%&*+/@^~-]{7,99})(?:[\s'"\x60,;)|]|\.(?:\s|$)|$)`),
		Filter: `entropy(finding["secret"]) <= 3.0 || !(matchesAny(finding["secret"], ["[0-9]"])
			&& matchesAny(finding["secret"], ["[a-z]"]) && matchesAny(finding["secret"], [".[A-Z]|[!#$%&*@^]"]))`,
	}, {
		// The library knows this header only inside a curl command.
		RuleID:   "bearer-token",
		Keywords: []string{"bearer "},
		Regex:    regexp.MustCompile(`(?i:authorization)['"]?[:=] ?['"]?(?i:bearer) ([\w~+/-][\w.~+/-]{22,}[\w~+/-]=*)`),
		Filter:   `entropy(finding["secret"]) <= 3.5 || !matchesAny(finding["secret"], ["[0-9]"])`,
	}}
}
