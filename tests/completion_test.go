package tests

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const bashCompletion = "/usr/share/bash-completion/bash_completion"

// Each script prints what its shell offers for the line in $LINE, once the shell
// has found our completion by itself, where `make install` puts it.
var completionProbes = map[string]struct{ file, script string }{
	"bash": {".local/share/bash-completion/completions/git-ctx", `. ` + bashCompletion + `; _completion_loader git
		COMP_LINE=$LINE COMP_POINT=${#LINE}; read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		__git_wrap__git_main; printf '%s\n' "${COMPREPLY[@]}"`},
	"fish": {".config/fish/conf.d/git-ctx.fish", `complete -C "$LINE"`},
	// zsh completes only on a terminal.
	"zsh": {"functions/_git-ctx", `zmodload zsh/zpty; zpty shell zsh -f -i
		zpty -w shell 'fpath=(~/functions $fpath); autoload compinit; compinit -u -D; finish() { print -r -- "<$BUFFER>"; exit }; zle -N finish; bindkey "^T" finish; echo rea""dy'
		zpty -r shell out '*ready*'; zpty -w -n shell "$LINE"$'\t\C-t'; zpty -r shell out '*<git*>*'; print -r -- ${out##*<}`},
}

func TestCompletionWorksAfterGitCtx(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	dev.Write("trial-length", "concept", "Fourteen days.\n", "--tag", "billing,bi$(false)")
	testkit.Lacks(t, dev.Ctx("__complete", "ls", "--tag", "bi"), "false")

	for shell, probe := range completionProbes {
		t.Run(shell, func(t *testing.T) {
			_, noShell := exec.LookPath(shell)
			if _, noLoader := os.Stat(bashCompletion); noShell != nil || shell == "bash" && noLoader != nil {
				t.Skip(shell, "or its completion is not installed")
			}
			dev := dev.For(t)
			dev.WriteFile(dev.Home+"/"+probe.file, dev.Ctx("completion", shell))
			for line, want := range map[string]string{
				"git ctx evo": "evolution", "git ctx push --dry": "--dry-run", "git ctx show tri": "trial-length",
				"git ctx ls --type ana": "analysis", "git ctx ls --tag bil": "billing",
			} {
				if got := dev.WithEnv("LINE="+line).Run(shell, "-c", probe.script); !strings.Contains(got.Stdout, want) {
					t.Errorf("%s: got %q, want %s", line, got.Output(), want)
				}
			}
		})
	}
}
