package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// person has a home of their own inside the demo's folder, so nothing reads or
// changes the settings of whoever runs the demo.
type person struct {
	*stage
	name, home, clone string
}

func (s *stage) person(name string) *person {
	home := filepath.Join(s.dir, name)
	p := &person{stage: s, name: name, home: home, clone: filepath.Join(home, "acme-api")}
	s.check(os.MkdirAll(p.clone, 0o755))
	p.save("../.gitconfig", fmt.Sprintf("[user]\nname = %[1]s\nemail = %[1]s@example.com\n[init]\ndefaultBranch = main\n", name))
	return p
}

func (p *person) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = p.clone
	cmd.Env = []string{
		"PATH=" + p.bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + p.home, "USERPROFILE=" + p.home, "TMPDIR=" + p.home, "GIT_CONFIG_NOSYSTEM=1",
	}
	return cmd
}

// save writes a file, relative to the clone.
func (p *person) save(name, text string) string {
	path := filepath.Join(p.clone, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.check(os.WriteFile(path, []byte(text), 0o644))
	return path
}

// git shows a command and its output.
func (p *person) git(args ...string) output {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; strings.Contains(arg, " ") {
			words[i] = "'" + arg + "'"
		}
	}
	p.say(action, "\n   %s$ git %s", p.name, strings.Join(words, " "))
	return p.offstage("", args...).show()
}

// offstage runs git without showing it.
func (p *person) offstage(input string, args ...string) output {
	if p.err != nil {
		return output{stage: p.stage}
	}
	cmd := p.command("git", args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.check(fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, out))
	}
	return output{p.stage, string(out)}
}
