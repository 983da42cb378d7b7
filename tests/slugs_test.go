package tests

import (
	"net/url"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestASlugInAnotherScriptGoesTheWholeWay(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	const file = ".contexo/wiki/concepts/новый-склад.md"
	longest := strings.Repeat("倉", 84)
	ana.Write("новый-склад", "concept", "## Полки\n\nКоробки стоят внизу.\n\n## Двери\n\nЗакрыты.\n", "--code", "README.md")
	ana.Write(longest, "entity", "See [[НОВЫЙ-СКЛАД]] and [it](../concepts/"+url.PathEscape("новый-склад")+".md).\n")
	testkit.Contains(t, ana.WithInput("Text.\n").Fails(2, "write", "Новый-Склад", "--type", "concept"), "only by case")
	ana.Ctx("push", "--yes")
	ben.Ctx("pull")

	ana.Replace(file, "внизу", "наверху")
	ana.Ctx("push", "--yes")
	ben.Replace(file, "Закрыты", "Открыты")
	ben.Ctx("pull")
	ben.Ctx("push", "--yes")
	agent := ben.Agent()
	for _, slug := range []string{"новый-склад", url.PathEscape("новый-склад")} {
		testkit.Contains(t, agent.Read("ctx://wiki/"+slug), "наверху", "Открыты", longest)
	}
	testkit.Contains(t, ben.Ctx("search", "коробками"), "новый-склад")
	testkit.Contains(t, ben.Ctx("search", "倉倉"), longest)
	testkit.Contains(t, recalledFor(t, ben, "сеанс", "README.md"), "новый-склад")

	ben.Ctx("mv", "новый-склад", "αποθήκη")
	ben.Ctx("push", "--yes")
	ana.Ctx("pull")
	testkit.Equal(t, len(testkit.JSON[[]any](ana, "history", "ΑΠΟΘΉΚΗ")), 4)
	testkit.Contains(t, ana.Ctx("show", longest, "--raw"), "[[αποθήκη]]", "(../concepts/αποθήκη.md)")
	testkit.Lacks(t, ana.Ctx("lint"), "error:")
	ana.Ctx("rm", longest)
	ana.Ctx("restore", longest)
}

func TestAFileNameWithDecomposedAccentsIsThePage(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	const composed, decomposed = "résumé", "re\u0301sume\u0301"
	saveConcept(ana, decomposed, "Typed on a Mac.\n")
	testkit.Contains(t, ana.Ctx("show", decomposed), "Typed on a Mac.")
	testkit.Contains(t, ana.Ctx("push", "--yes"), composed)
	ben.Ctx("pull")
	ben.Replace(".contexo/wiki/concepts/"+composed+".md", "Typed", "Written")
	ben.Ctx("push", "--yes")
	ana.Ctx("pull")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/"+decomposed+".md"), "Written on a Mac.")
	testkit.Equal(t, len(testkit.JSON[[]any](ana, "ls")), 1)

	if ana.Exists(".contexo/wiki/concepts/" + composed + ".md") {
		return // this file system takes both for one name
	}
	saveConcept(ana, composed, "A twin.\n")
	testkit.Contains(t, ana.Ctx("status"), "keep one of them")
	testkit.Equal(t, len(testkit.JSON[[]any](ana, "ls")), 1)
}

func TestASlugTypedAsAFileName(t *testing.T) {
	dev := soloMember(t)
	agent := dev.Agent()
	testkit.Contains(t, agent.Call("ctx_write_page", testkit.Args{"slug": "shelves.md", "type": "concept", "body": "Oak."}), "concepts/shelves.md\n")
	testkit.Contains(t, agent.Call("ctx_read", testkit.Args{"slug": "Shelves.md"}), "Oak.")
	testkit.Contains(t, dev.Ctx("mv", "shelves.md", "racks.md"), "to wiki/concepts/racks.md\n")
	testkit.Contains(t, dev.Ctx("push", "racks.md"), "racks")
	testkit.Equal(t, len(testkit.JSON[[]any](dev, "history", "racks.md")), 1)

	saveConcept(dev, "racks.md", "A page that has the extension in its slug.\n")
	dev.Write("racks.md", "concept", "Steel.\n")
	testkit.Contains(t, dev.Ctx("show", "racks.md"), "Steel.")
	testkit.Contains(t, dev.Ctx("show", "racks"), "Oak.")
}
