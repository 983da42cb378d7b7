package anchor

import (
	"path"
	"strings"
)

// language is what it takes to find where a definition starts and ends.
type language struct {
	driver       string // git's diff driver, which knows function headers
	hashComments bool   // "#" starts a comment, and "//" does not
	quoteStrings bool   // '…' is a string, not one character
	longStrings  bool   // "…" may span lines
	endKeyword   bool   // "end" closes a block
}

// scriptDriver is ours, as git has none for JavaScript and TypeScript.
const scriptDriver = "ctx-script"

func languageOf(name string) language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return language{driver: "golang"}
	case ".py", ".pyi":
		return language{driver: "python", hashComments: true, quoteStrings: true}
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte":
		return language{driver: scriptDriver, quoteStrings: true}
	case ".rs":
		return language{driver: "rust", longStrings: true}
	case ".java":
		return language{driver: "java"}
	case ".kt", ".kts":
		return language{driver: "kotlin"}
	case ".cs":
		return language{driver: "csharp"}
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp":
		return language{driver: "cpp"}
	case ".php":
		return language{driver: "php", quoteStrings: true, longStrings: true}
	case ".rb", ".rake":
		return language{driver: "ruby", hashComments: true, quoteStrings: true, endKeyword: true}
	case ".ex", ".exs":
		return language{driver: "elixir", hashComments: true, quoteStrings: true, endKeyword: true}
	case ".sh", ".bash", ".zsh":
		return language{driver: "bash", hashComments: true, quoteStrings: true}
	case ".pl", ".pm":
		return language{driver: "perl", hashComments: true, quoteStrings: true}
	}
	return language{driver: "default"}
}
