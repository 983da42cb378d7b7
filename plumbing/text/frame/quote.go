package frame

import (
	"regexp"
	"strings"
	"sync"

	"gitctx/plumbing/text/invisible"
)

// A look-alike of ours gets the marker "quoted:" put in, in code too, since a
// model reads through fences. One that has markers already gets one more, so
// taking one out always gives back the original.
const marker = "quoted:"

// Each pattern has three groups: what comes before the markers, the markers, and the rest.
var (
	forgedTag = sync.OnceValue(func() *regexp.Regexp {
		names := "system-reminder" // how agent hosts speak to their model
		for _, tag := range tags {
			names += "|" + string(tag)
		}
		names = strings.NewReplacer("_", `[\s\pZ_\\-]*`, "-", `[\s\pZ_\\-]*`).Replace(names)
		return regexp.MustCompile(`(?i)((?:[<＜﹤‹〈⟨]|&lt;)[\s\pZ/／\\]*)((?-i:` + marker + `)*)(` + names + `)`)
	})
	forgedBanner = sync.OnceValue(func() *regexp.Regexp {
		const gap = "[\\s\\pZ*_`>-]*"
		return regexp.MustCompile(`(?i)(shared` + gap + `)((?-i:` + marker + `)*)(knowledge` + gap + `(?:page|data))`)
	})
)

// Plain cleans text that needs no banner, such as an error or a JSON field,
// and quotes whatever in it looks like our banner or tags.
func Plain(text string) string {
	text = invisible.Remove(text)
	// Most text needs no regular expression, and hooks would pay to compile one.
	lower := strings.ToLower(text)
	if strings.Contains(lower, "knowledge") {
		text = forgedBanner().ReplaceAllString(text, "${1}"+marker+"${2}${3}")
	}
	if strings.ContainsAny(text, "<＜﹤‹〈⟨") || strings.Contains(lower, "&lt;") {
		text = forgedTag().ReplaceAllString(text, "${1}"+marker+"${2}${3}")
	}
	return text
}

func unquote(text string) string {
	if !strings.Contains(text, marker) {
		return text
	}
	for _, pattern := range [...]*regexp.Regexp{forgedTag(), forgedBanner()} {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string { return strings.Replace(match, marker, "", 1) })
	}
	return text
}
