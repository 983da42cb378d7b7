package invisible_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gitctx/plumbing/text/invisible"
)

func TestRemove(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ in, want string }{
		"controls":          {"a\x00b\x07c\x7fd\u009be", "abcde"},
		"line ends":         {"a\rb\r\rc\r\r\nd\r", "a\nb\n\nc\r\nd\n"},
		"colour":            {"\x1b[1;31mred\x1b[0m\x1b(B", "red"},
		"terminal link":     {"\x1b]8;;https://x.test\x1b\\text\x1b]8;;\a", "text"},
		"unfinished escape": {"\x1b]title\nnext\a", "]title\nnext"},
		"zero width":        {"\ufeffpa\u200bss\u200cwo\u200drd\u2060\u00ad\u3164", "password"},
		"bidi":              {"a\u202eb\u202c\u2066c\u2069", "abc"},
		"tag characters":    {"hi\U000e0069\U000e0067\U000e006e", "hi"},
		"tags after a flag": {"🏴\U000e0069\U000e0067\U000e007f", "🏴"},
		"selector run":      {"❤\ufe0f\ufe0f\ufe01\U000e0100 a\ufe0f", "❤\ufe0f a"},
		"joiner run":        {"می\u200c\u200d\u200cروم", "می\u200cروم"},
		"line separator":    {"a\u2028b", "a b"},
		"invalid bytes":     {"\xe2\x80\x00\xae", "\ufffd\ufffd\ufffd"},
	} {
		if got := invisible.Remove(c.in); got != c.want {
			t.Errorf("%s: got %+q, want %+q", name, got, c.want)
		}
	}
}

func TestWritingSurvives(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"tab\tand\r\nline\n", "café\u00a0日本語 עברית",
		"👨\u200d👩\u200d👧", "👩🏽\u200d💻", "🏳\ufe0f\u200d🌈", "❤\ufe0f\u200d🔥", "🙂\u200d↔\ufe0f", "1\ufe0f\u20e3", "©\ufe0f ‼\ufe0f",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
		"می\u200cخواهم", "API\u200cها", "क्\u200dष", "葛\U000e0100",
	} {
		if got := invisible.RemoveBytes([]byte(text)); string(got) != text {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func TestRemovingOnceIsEnough(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{
		"a", "1", "م", "❤", "🏴", "葛", "\r", "\n", "\x1b", "[", "m", "]", "\a", "\xe2", "\x80", "\u200b", "\u200c", "\u200d",
		"\ufe0f", "\u20e3", "\U000e0100", "\U000e0067", "\u2028", "\u180b", "\u17b4",
	})
	rapid.Check(t, func(t *rapid.T) {
		once := invisible.Remove(strings.Join(rapid.SliceOf(piece).Draw(t, "text"), ""))
		if twice := invisible.Remove(once); twice != once || !utf8.ValidString(once) {
			t.Fatalf("%+q, then %+q", once, twice)
		}
	})
}

func TestUTF16FileIsLeftAlone(t *testing.T) {
	t.Parallel()
	const file = "\xff\xfea\x00\n\x00"
	if got := invisible.RemoveBytes([]byte(file)); string(got) != file {
		t.Errorf("got %q", got)
	}
}
