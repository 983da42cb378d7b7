// Package generated keeps the reference pages equal to the programs that they
// describe. `make docs-check` compares them, and `make docs` rewrites them.
package generated

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Notice opens every generated page.
const Notice = "<!-- Written by `make docs`; edit the program's help texts instead. -->"

var rewrite = flag.Bool("rewrite-docs", false, "rewrite the reference pages")

// Check fails unless the file holds text. With -rewrite-docs it saves text there.
func Check(t *testing.T, name, text string) {
	t.Helper()
	if *rewrite {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(name); err != nil || string(saved) != text {
		t.Errorf("%s is out of date; run `make docs`", name)
	}
}

// Prose escapes what markdown would take for a tag or a link in a help text, outside its `code`.
func Prose(text string) string {
	escape := strings.NewReplacer("<", `\<`, "[", `\[`, "*", `\*`)
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escape.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// Row is one line of a markdown table.
func Row(cells ...string) string {
	escape := strings.NewReplacer("|", `\|`, "\n", " ")
	var row strings.Builder
	row.WriteString("|")
	for _, cell := range cells {
		row.WriteString(" " + escape.Replace(cell) + " |")
	}
	return row.String() + "\n"
}
