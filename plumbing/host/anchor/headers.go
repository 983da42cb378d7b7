package anchor

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gitctx/plumbing/sys/git"
)

// scriptHeaders matches functions, classes and methods in JavaScript and TypeScript.
const scriptHeaders = `^[ \t]*((export|default|declare|abstract|async)[ \t]+)*(function|class|interface|enum)[ \t*].*$` + "\n" +
	`^[ \t]*([a-z]+[ \t]+)*[*#]?[A-Za-z_$][A-Za-z0-9_$]*[ \t]*(<.*>)?\(.*$`

// header is a line of code, with the driver that is to judge it.
type header struct{ driver, text string }

// headers remembers which lines git takes for the start of a function.
type headers map[header]bool

// learn asks git about the lines that it has not seen. Each goes into a
// scratch file above a marker, so that `git grep -p` shows the line if it is a
// header: one process serves any number of files, tracked or not, and versions.
func (h headers) learn(ctx context.Context, lines []header) error {
	asked, answers := map[string][]header{}, headers{}
	for _, line := range lines {
		_, known := h[line]
		if _, queued := answers[line]; !known && !queued {
			answers[line] = false
			asked[line.driver] = append(asked[line.driver], line)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	out, err := grepHeaders(ctx, asked)
	if err != nil {
		return fmt.Errorf("find function headers: %w", err)
	}
	for line := range bytes.Lines(out) {
		driver, number, isHeader := strings.Cut(string(line), "=")
		number, _, _ = strings.Cut(number, "=")
		if n, err := strconv.Atoi(number); isHeader && err == nil && n/2 < len(asked[driver]) {
			answers[asked[driver][n/2]] = true
		}
	}
	maps.Copy(h, answers)
	return nil
}

func grepHeaders(ctx context.Context, asked map[string][]header) ([]byte, error) {
	dir, err := os.MkdirTemp("", "git-ctx-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	const attributes = "attributes"
	args := []string{
		"-c", "core.attributesFile=" + filepath.Join(dir, attributes),
		"-c", "diff." + scriptDriver + ".xfuncname=" + strings.ReplaceAll(scriptHeaders, `\t`, "\t"),
		"grep", "--no-index", "--threads=1", "--text", "--show-function", "--line-number", "-e", "^~$", "--",
	}
	files := map[string][]byte{}
	for driver, lines := range asked {
		for _, line := range lines {
			files[driver] = append(files[driver], line.text+"\n~\n"...)
		}
		files[attributes] = append(files[attributes], driver+" diff="+driver+"\n"...)
		args = append(args, driver)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	// Teammates must agree on a range, so nobody's own settings take part.
	git := git.In(dir).WithSettings(nil).WithEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	return git.Run(ctx, args...)
}
