package search_test

import (
	"strings"
	"testing"

	"gitctx/plumbing/text/search"
)

func termsOf(text string) string {
	var found []string
	search.Scan(text, func(t search.Token) { found = append(found, search.Normalize(text[t.Start:t.End])) })
	return strings.Join(found, " ")
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Retries, retried.":    "retri retri",
		"parseConfig":          "pars config parseconfig",
		"parse_config":         "pars config parseconfig",
		"HTTPServer URLs IPv6": "http server httpserver url ipv6",
		"DEC-0054":             "dec 54 dec54",
		"adr-042-sync":         "adr 42 adr42 sync adr42sync",
		"v1.2.3 v12.3":         "v1 2 3 v1.2.3 v12 3 v12.3",
		"pay/trial_end.go":     "pay trial end trialend go trialendgo paytrialendgo",
		"Café CAFE\u0301":      "cafe cafe",
		"東京都go":                "東 京 東京 都 京都 go",
		`"a" -b* (c) -- d`:     "a b c d",
	} {
		if got := termsOf(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestEquivalentSpellings(t *testing.T) {
	for _, pair := range [][2]string{{"Straße", "STRASSE"}, {"Łódź", "lodz"}, {"ﾃﾞｰﾀ", "データ"}, {"Ｇｏ", "go"}, {"ΟΔΌΣ", "οδος"}} {
		if a, b := termsOf(pair[0]), termsOf(pair[1]); a != b {
			t.Errorf("%q gives %q, but %q gives %q", pair[0], a, pair[1], b)
		}
	}
}

func TestFormsOfARussianWordShareATerm(t *testing.T) {
	for _, forms := range []string{"склад склады Складов складами", "новый новая новой новы\u0438\u0306", "ёмкость емкости", "диплом дипломы дипломов"} {
		terms := strings.Fields(termsOf(forms))
		if strings.Count(termsOf(forms)+" ", terms[0]+" ") != len(terms) {
			t.Errorf("%q gives %q", forms, terms)
		}
	}
}
