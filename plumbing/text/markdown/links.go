package markdown

import (
	"net/url"
	"path"
	"strings"
)

// Link is a link outside code and comments: [text](target), a definition
// "[label]: target", or [[target|text]].
type Link struct {
	Span            // of Target
	Target   string // as written, without the fragment; may be empty
	Fragment string // after "#"
	Wiki     bool
	Line     int // from 1
}

// Path is the file that the link names, unescaped, or "" when it is a URL or
// points within its own page.
func (l Link) Path() string {
	if l.Wiki {
		return l.Target
	}
	u, err := url.Parse(l.Target)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return ""
	}
	return u.Path
}

// maxLink bounds the search for a link's end, which keeps the scan linear.
const maxLink = 2048

// Links lists the links of body, images included, in order.
func Links(body string) []Link {
	if !strings.Contains(body, "](") && !strings.Contains(body, "[[") && !strings.Contains(body, "]:") {
		return nil
	}
	var links []Link
	line, counted := 1, 0
	for _, s := range scan(body).prose {
		text := body[:s.End]
		for i := s.Start; i < s.End-1; i++ {
			var target Span
			switch text[i : i+2] {
			case `\[`, `\]`, `\\`:
				i++
			case "[[":
				target = wikiTarget(text, i+2)
			case "](":
				target = inlineTarget(text, i+2)
			case "]:":
				target = definedTarget(text, i)
			}
			if target.Start == target.End {
				continue
			}
			line += strings.Count(body[counted:i], "\n")
			counted = i
			name, fragment, _ := strings.Cut(body[target.Start:target.End], "#")
			links = append(links, Link{Span{target.Start, target.Start + len(name)}, name, fragment, text[i] == '[', line})
			i = target.End - 1
		}
	}
	return links
}

// RewriteLinks replaces the Target of each link with what retarget gives for it.
func RewriteLinks(body string, retarget func(Link) string) string {
	var out strings.Builder
	copied := 0
	for _, link := range Links(body) {
		out.WriteString(body[copied:link.Start])
		out.WriteString(retarget(link))
		copied = link.End
	}
	return out.String() + body[copied:]
}

func window(text string, at int) string { return text[at:min(len(text), at+maxLink)] }

func wikiTarget(text string, at int) Span {
	rest := window(text, at)
	end := strings.IndexAny(rest, "[]\n")
	if end < 0 || !strings.HasPrefix(rest[end:], "]]") || strings.HasPrefix(rest[end:], "]](") {
		return Span{}
	}
	name, _, _ := strings.Cut(rest[:end], "|")
	name = strings.TrimRight(name, ` \`) // tables escape the bar
	return Span{at + len(name) - len(strings.TrimLeft(name, " ")), at + len(name)}
}

func inlineTarget(text string, at int) Span {
	target, rest := destination(text, at)
	if rest = strings.TrimLeft(rest, " \t\r\n"); rest == "" || !strings.Contains(`)"'`, rest[:1]) {
		return Span{}
	}
	return target
}

// definedTarget reads "[label]: target" from its closing bracket.
func definedTarget(text string, bracket int) Span {
	open := strings.LastIndexAny(text[:bracket], "[]\n")
	if open < 0 || text[open] != '[' || text[open+1] == '^' {
		return Span{}
	}
	if before := strings.TrimRight(text[:open], " "); before != "" && !strings.HasSuffix(before, "\n") {
		return Span{}
	}
	target, rest := destination(text, bracket+2)
	if rest = strings.TrimLeft(rest, " \t"); rest != "" && !strings.Contains("\r\n\"'(", rest[:1]) {
		return Span{}
	}
	return target
}

// destination reads a bare or <bracketed> target, and gives what follows it.
func destination(text string, at int) (Span, string) {
	const maxParentheses = 8
	at = len(text) - len(strings.TrimLeft(text[at:], " \t"))
	rest := window(text, at)
	if strings.HasPrefix(rest, "<") {
		end := 1 + strings.IndexAny(rest[1:], "<>\n")
		if rest[end] != '>' {
			return Span{}, ""
		}
		return Span{at + 1, at + end}, rest[end+1:]
	}
	end := 0
	for depth := 0; end < len(rest) && rest[end] > ' ' && (rest[end] != ')' || depth > 0); end++ {
		switch rest[end] {
		case '(':
			if depth++; depth > maxParentheses {
				return Span{}, ""
			}
		case ')':
			depth--
		}
	}
	return Span{at, at + end}, rest[end:]
}

// IsAttachment reports whether a link's path names a file other than a
// document. "v1.2" and "Node.js notes" have no extension.
func IsAttachment(name string) bool {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	return extension != "" && extension != "md" && len(extension) <= 6 && extension[0] >= 'a' && !strings.ContainsAny(extension, " -_")
}
