package testkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// RunScripts runs each txtar script in dir with a team of its own, whose bare
// repository is $REMOTE. A script's files are under $WORK. Beside testscript's
// own commands, such as `exec git ctx status`, there are:
//
//	clone NAME            NAME clones the code; go on as NAME, in that clone
//	join NAME [FLAG...]   the same, then `git ctx init --remote origin FLAG...`
//	as NAME               go on as NAME, in that clone
//	exits CODE PROGRAM... exec, with that exit code
//	[!] mcp TOOL [JSON]   call a tool on the current person's connection; its text is stdout
func RunScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			team := NewTeam(t)
			env.Values[scriptKey{}] = &script{team: team, members: map[string]*Member{}, agents: map[string]*Agent{}}
			env.Vars = append(env.Vars, environment(t, filepath.Join(team.Dir, "founder"), team.Dir)...)
			env.Setenv("REMOTE", team.Remote)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"clone": scriptCommand(1, (*script).clone),
			"join":  scriptCommand(1, (*script).join),
			"as":    scriptCommand(1, (*script).as),
			"exits": scriptCommand(2, (*script).exits),
			"mcp":   scriptCommand(1, (*script).mcp),
		},
	})
}

type scriptKey struct{}

type script struct {
	team    *Team
	members map[string]*Member
	agents  map[string]*Agent
	current *Member
}

// scriptCommand adapts a step, whose error is a failure that "!" can expect.
func scriptCommand(minArgs int, step func(*script, *testscript.TestScript, []string) error) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if len(args) < minArgs {
			ts.Fatalf("want at least %d argument(s)", minArgs)
		}
		err := step(ts.Value(scriptKey{}).(*script), ts, args)
		if !negated {
			ts.Check(err)
		} else if err == nil {
			ts.Fatalf("unexpected success")
		}
	}
}

func (s *script) clone(ts *testscript.TestScript, args []string) error {
	s.members[args[0]] = s.team.Clone(args[0])
	return s.as(ts, args)
}

func (s *script) join(ts *testscript.TestScript, args []string) error {
	s.members[args[0]] = s.team.Join(args[0], args[1:]...)
	return s.as(ts, args)
}

func (s *script) as(ts *testscript.TestScript, args []string) error {
	if s.current = s.members[args[0]]; s.current == nil {
		return fmt.Errorf("%s has no clone", args[0])
	}
	for _, pair := range s.current.Env {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
	return ts.Chdir(s.current.Dir)
}

func (s *script) exits(ts *testscript.TestScript, args []string) error {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else if err != nil {
		return err
	}
	if strconv.Itoa(code) != args[0] {
		return fmt.Errorf("exit %d, want %s", code, args[0])
	}
	return nil
}

func (s *script) mcp(ts *testscript.TestScript, args []string) error {
	var arguments Args
	if len(args) > 1 {
		ts.Check(json.Unmarshal([]byte(args[1]), &arguments))
	}
	if s.agents[s.current.Name] == nil {
		s.agents[s.current.Name] = s.current.Agent()
	}
	text, isError := s.agents[s.current.Name].Try(args[0], arguments)
	fmt.Fprintln(ts.Stdout(), strings.TrimSuffix(text, "\n"))
	if isError {
		return errors.New("the tool returned an error")
	}
	return nil
}
