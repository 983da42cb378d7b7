package anchor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each sample marks the first line of a definition with «NAME and its last with NAME».
func TestSymbolsSpanTheirOwnText(t *testing.T) {
	samples, err := filepath.Glob("testdata/*.sample")
	if err != nil || len(samples) == 0 {
		t.Fatal("no samples", err)
	}
	for _, sample := range samples {
		data, err := os.ReadFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		want, lines := map[string]Span{}, strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n")
		for i, line := range lines {
			code, marks, _ := strings.Cut(line, " ¦ ")
			lines[i] = code
			for mark := range strings.FieldsSeq(marks) {
				name := strings.Trim(mark, "«»")
				span := want[name]
				if strings.HasPrefix(mark, "«") {
					span.Start = i + 1
				}
				if strings.HasSuffix(mark, "»") {
					span.End = i + 1
				}
				want[name] = span
			}
		}
		known := headers{}
		for _, ending := range []string{"\n", "\r\n"} {
			s := newCodeFile(strings.TrimSuffix(sample, ".sample"), []byte(strings.Join(lines, ending)))
			want["onlyMentioned"] = Span{}
			for name, span := range want {
				found, err := known.definitions(t.Context(), s, name)
				if err != nil || len(found) != min(span.Start, 1) || len(found) == 1 && found[0].span != span {
					t.Errorf("%s#%s = %v, %v; want lines %v", s.path, name, found, err, span)
				}
			}
		}
	}
}

func TestGitKnowsTheHeadersOfEachLanguage(t *testing.T) {
	want := headers{
		{"golang", "func (s *S) Run() "}: true, {"golang", " s.Run()"}: false,
		{"python", " async def run(self):"}: true, {"python", "run()"}: false,
		{scriptDriver, " private async run<T>(a: T) "}: true, {scriptDriver, " x = run"}: false,
		{"rust", "pub fn run() "}: true, {"java", " public void run() "}: true,
	}
	got := headers{}
	for line, isHeader := range want {
		if err := got.learn(t.Context(), []header{line}); err != nil || got[line] != isHeader {
			t.Errorf("%v: header = %v, %v", line, got[line], err)
		}
	}
}

func TestRefsAreParsedOrRefused(t *testing.T) {
	for ref, want := range map[string]string{
		"./a//b.go": "a/b.go", `a\b.go:3-9`: "a/b.go:3-9", "a.go#L3-L9": "a.go:3-9", "a.go:7": "a.go:7", " dir/ ": "dir/",
		"C#/a.cs": "C#/a.cs", "a.rs#T::f": "a.rs#T::f", "./": "./", "--output=x": "--output=x", ":(top)a": ":(top)a",
		"../a": "outside", "a/../../b": "outside", "/etc/hosts": "outside", `C:\a.go`: "outside", ".GIT/config": "no code",
		".contexo/config.toml": "no code", "a\nb": "control", "a.go:9-3": "count from 1", "a.go:0": "count from 1", "a.go#": "no symbol", "": "empty",
	} {
		target, err := ParseTarget(ref)
		if err == nil && target.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("ParseTarget(%q) = %q, %v; want %q", ref, target, err, want)
		}
	}
}

// A quadratic step would take minutes on these, and time the test binary out.
func TestRepetitiveFilesAreHandled(t *testing.T) {
	known := headers{}
	for _, unit := range []string{"func a() {\n", "x\n", `\"`, "=/[", "r#", "`${", "'", "\n", "(", "def a():\n "} {
		for _, name := range []string{"a.go", "a.ts", "a.rs", "a.py"} {
			s := newCodeFile(name, []byte("a\n"+strings.Repeat(unit, 1<<17/len(unit))))
			if _, err := known.definitions(t.Context(), s, "a"); err != nil {
				t.Fatal(err)
			}
			span := s.trim(Span{1, s.lineCount()/2 + 1})
			if got, ok := fingerprintOf(s, span).findIn(s); !ok || got != span {
				t.Errorf("%q in %s: found %v, want %v", unit, name, got, span)
			}
		}
	}
}

func FuzzUntrustedInput(f *testing.F) {
	text := "func a() {\n\tb('x', `y`)\n}\n"
	f.Add(text, fingerprintOf(newCodeFile("", []byte(text)), Span{1, 2}).String(), "a")
	f.Fuzz(func(t *testing.T, text, encoded, symbol string) {
		for _, name := range []string{"a.go", "a.ts", "a.rs", "a.py"} {
			s := newCodeFile(name, []byte(text))
			for _, d := range s.candidates(symbol) {
				s.content(s.nesting().extent(d.line))
			}
			if print, ok := parseFingerprint(encoded); ok {
				print.findIn(s)
				if span, ok := print.estimateIn(s); ok && (span.Start < 1 || span.End < span.Start || span.End > s.lineCount()) {
					t.Fatal("impossible lines", span)
				}
			}
		}
	})
}
