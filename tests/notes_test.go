package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func importNotes(m *testkit.Member, dir string, notes map[string]string) string {
	for name, text := range notes {
		m.WriteFile(dir+"/"+name, text)
	}
	return m.Ctx("import", dir)
}

func conceptText(m *testkit.Member, slug string) string {
	return m.ReadFile(conceptFile(slug))
}

func TestObsidianCommentsAreWithheldAndKept(t *testing.T) {
	dev := soloMember(t)
	importNotes(dev, "vault", map[string]string{
		"Rota.md": "%% The aside about a raise is only for me. %%\n\nNight shifts rotate weekly.\n\n%%\n## Aside\n\nAnother aside.\n%%\n",
	})
	agent := dev.Agent()
	served := agent.Call("ctx_read", testkit.Args{"slug": "rota"}) + agent.Call("ctx_search", testkit.Args{"query": "shifts"}) + agent.Read("ctx://index")
	testkit.Contains(t, served, "rotate weekly")
	testkit.Lacks(t, strings.ToLower(served), "aside")
	testkit.Equal(t, len(testkit.JSON[[]any](dev, "search", "raise")), 0)
	agent.Call("ctx_write_page", testkit.Args{"slug": "rota", "type": "concept", "body": "Night shifts rotate monthly.\n"})
	testkit.Contains(t, conceptText(dev, "rota"), "monthly", "about a raise", "Another aside.")
	testkit.Lacks(t, agent.Call("ctx_read", testkit.Args{"slug": "rota"}), "aside")
}

func TestWrittenTextAsPeopleSendIt(t *testing.T) {
	dev := soloMember(t)
	dev.Write("rota", "concept", "---\rtags: [a]\r---\r---\rtags: [b]\r---\rOne\rtwo.\r\r## Next steps\r\rHire.\n", "--summary", "Two\rlines")
	testkit.Contains(t, conceptText(dev, "rota"), "  - a\n  - b\nreasoning_summary: Two lines\n---\nOne\ntwo.\n\n## Next steps\n")
	agent := dev.Agent()
	replace := func(section string) string {
		return agent.Call("ctx_edit_page", testkit.Args{"slug": "rota", "action": "replace", "section": section, "text": "Train\rthem."})
	}
	testkit.Lacks(t, replace("next-steps:"), "added")
	testkit.Contains(t, replace("Next step"), `no section "Next step", so it was added`)
	testkit.Contains(t, conceptText(dev, "rota"), "## Next steps\n\nTrain\nthem.\n\n## Next step\n")
}

func TestImportSummarisesNotesOfAnyShape(t *testing.T) {
	dev := soloMember(t)
	notes := map[string][2]string{
		"packing": {"# Packing list\n\n- [ ] Tape is red.\n- [x] Boxes are flat\n", "Packing list — Tape is red; Boxes are flat"},
		"docks":   {"# Docks\n\nDock | Use\n--- | ---\nA | **In**\nB | Out\n", "Docks — Dock, Use: A, In; B, Out"},
		"returns": {"# Introduction\n\nA parcel may come back within thirty days.\n", "returns — A parcel may"},
		"pallets": {"# Sizes\n\nEach one is a metre wide and takes a tonne.\n\n# Repairs\n\nNone.\n", "pallets — Each one"},
		"fleet":   {"# Vans and lorries\n\nEach one is serviced in spring and in autumn.\n", "Vans and lorries — Each one"},
		"倉庫":      {"夜は閉まる。\n", "倉庫 — 夜は閉まる"},
	}
	for name, note := range notes {
		dev.WriteFile("vault/"+name+".md", note[0])
	}
	dev.Ctx("import", "vault")
	for name, note := range notes {
		testkit.Contains(t, conceptText(dev, name), note[1])
	}
}

func TestImportReadsKeysThatOpenTheBody(t *testing.T) {
	dev := soloMember(t)
	notes := map[string]string{
		"stacked.md": "---\ntags: [a]\nowner: kim\n---\n\n---\ntags: b\nowner: lee\nprivate: true\nrating: 3\n---\nText.\n",
		"ruled.md":   "---\ntags: [a]\n---\n---\nNote: between rulers\n---\nText.\n",
		"pages/Site___Cold store.md": "tags::\u00a0[[cold chain]], food #audit\nalias:: Freezer, [[The fridge]]\nfloor:: 2\nup:: [[Stacked]]\n\n" +
			"-\u00a0Kept at minus twenty.\n  id:: 64f0c1aa\n- Checked hourly.\n",
		"pages/Tour.md":         "- See [[freezer]], [[The fridge]] and [[Site/Cold store]].\n",
		"logseq/bak/pages/a.md": "- An old copy.\n",
	}
	testkit.Contains(t, importNotes(dev, "graph", notes), "4 new", "Logseq's backups")
	testkit.Contains(t, conceptText(dev, "stacked"), "  - a\n  - b\n", "owner: kim\nprivate: true\nrating: 3\n", "---\nText.\n")
	testkit.Contains(t, conceptText(dev, "ruled"), "---\n---\nNote: between rulers\n---\nText.\n")
	testkit.Contains(t, conceptText(dev, "site-cold-store"), "  - cold chain\n  - food\n  - audit\n", "floor:", "up:: [[stacked]]",
		"Site/Cold store — Kept at minus twenty; Checked hourly\n", "id:: 64f0c1aa")
	testkit.Equal(t, strings.Count(conceptText(dev, "tour"), "[[site-cold-store]]"), 3)
	testkit.Contains(t, dev.Ctx("import", "graph"), "4 unchanged")
}

func TestImportFollowsOrNamesEachAttachment(t *testing.T) {
	dev := soloMember(t)
	notes := map[string]string{
		"files/Floor plan.png": "PNG", "files/lease.pdf": "PDF",
		"site/Yard.md": "![[floor plan.png|300]] [[lease.pdf#page=2|the lease]] ![plan](Floor%20plan.png) `![[lease.pdf]]`\n",
	}
	importNotes(dev, "vault", notes)
	testkit.Contains(t, conceptText(dev, "yard"), "![Floor plan.png](../../../vault/files/Floor%20plan.png) "+
		"[the lease](../../../vault/files/lease.pdf#page=2) ![plan](../../../vault/files/Floor%20plan.png) `![[lease.pdf]]`")
	testkit.Lacks(t, dev.Ctx("lint"), "error:")
	said := importNotes(dev, "../elsewhere", map[string]string{"gate.png": "PNG", "Gate.md": "![[gate.png]]\n"})
	testkit.Contains(t, said, "not copied: gate.png")
}

func TestImportKeepsTheSlugThatANoteAlreadyHas(t *testing.T) {
	dev := soloMember(t)
	importNotes(dev, "vault", map[string]string{"Новыи\u0306 склад.md": "Первая версия.\n"})
	dev.Ctx("mv", "новый-склад", "page-0a1b2c")
	dev.Remove("vault/Новыи\u0306 склад.md")
	said := importNotes(dev, "vault", map[string]string{"Новый склад.md": "Первая версия.\n", "किराया सूची.md": "[[Новый склад]]\n"})
	testkit.Contains(t, said, "1 new, 0 updated; 1 unchanged")
	testkit.Contains(t, conceptText(dev, "किराया-सूची"), "[[page-0a1b2c|Новый склад]]")
	dev.WriteFile("vault/Новый склад.md", "Вторая версия.\n")
	testkit.Contains(t, dev.Ctx("import", "vault"), "0 new, 1 updated")
}
