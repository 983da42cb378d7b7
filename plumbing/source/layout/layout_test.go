package layout_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/git"
	wb "gitctx/tests/workbench"
)

func TestConfigOutlivesItsFolder(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	at := ana.Home.Layout
	ana.WriteFile(".contexo/config.toml", "remote = \"elsewhere\"\n")
	want := fmt.Sprint(layout.Config{Remote: "elsewhere", Ref: layout.DefaultRef, Activity: true})
	wb.Same(t, wb.Must(at.CurrentConfig()), want)

	ana.WriteFile(".contexo/config.toml", "remote = [")
	_, err := at.CurrentConfig()
	wb.Refused(t, err, "config.toml")

	wb.Check(os.RemoveAll(at.Dir))
	wb.Same(t, at.Wiped(), "true")
	wb.Same(t, wb.Must(at.CurrentConfig()), want)
	wb.Check(cmp.Or(at.Settle(), at.RestoreConfig()))
	wb.Same(t, at.Wiped(), "false")
	wb.Same(t, wb.Must(git.In(at.Dir).Line(t.Context(), "rev-parse", "--absolute-git-dir")), filepath.ToSlash(at.GitDir))
}

func TestCommittedConfigCannotChooseTheRemote(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	ana.WriteFile(".contexo/config.toml", "remote = \"elsewhere\"\n")
	wb.Check(os.Remove(filepath.Join(ana.Home.Dir, ".git")))
	wb.Must(ana.Host.Git.Run(t.Context(), "add", "--force", ".contexo/config.toml"))
	_, err := ana.Home.CurrentConfig()
	wb.Refused(t, err, "is committed")
}
