package tests

import (
	"slices"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func soloMember(t *testing.T) *testkit.Member {
	t.Parallel()
	return joinUnwired(testkit.NewTeam(t), "dev")
}

// retiredPages gives the paths that ls calls superseded.
func retiredPages(m *testkit.Member) string {
	var paths []string
	for _, p := range testkit.JSON[[]struct {
		Path string
		By   []any `json:"superseded_by"`
	}](m, "ls") {
		if len(p.By) > 0 {
			paths = append(paths, p.Path)
		}
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func TestSupersedesIgnoresCase(t *testing.T) {
	dev := soloMember(t)
	dev.Write("Old-Way", "concept", "Poll.\n", "--code", "README.md")
	dev.Write("older", "concept", "Sleep.\n")
	dev.Write("new-way", "concept", "Subscribe.\n", "--supersedes", "old-way,OLDER")
	testkit.Equal(t, retiredPages(dev), "wiki/concepts/Old-Way.md wiki/concepts/older.md")
	testkit.Lacks(t, dev.Agent().Read("ctx://index"), "Old-Way", "older")
	testkit.Contains(t, recalledFor(t, dev, "one", "README.md"), "Subscribe.")
}

func TestSupersedesRetiresOnePage(t *testing.T) {
	dev := soloMember(t)
	dev.Write("stripe", "concept", "Why Stripe.\n")
	dev.Write("stripe", "entity", "The client.\n")
	for _, c := range []struct{ writer, name, retired string }{
		{"concept", "stripe", "wiki/concepts/stripe.md"},
		{"entity", "stripe", "wiki/entities/stripe.md"},
		{"analysis", "stripe", "wiki/concepts/stripe.md"},
		{"concept", "wiki/entities/stripe.md", "wiki/entities/stripe.md"},
	} {
		dev.Write("adyen", c.writer, "Adyen now.\n", "--supersedes", c.name)
		testkit.Equal(t, retiredPages(dev), c.retired)
		dev.Ctx("rm", "adyen")
	}
	dev.Write("stripe", "entity", "The client.\n", "--supersedes", "stripe")
	testkit.Equal(t, retiredPages(dev), "wiki/concepts/stripe.md")
}

func TestSupersedesCycleHidesNothing(t *testing.T) {
	dev := soloMember(t)
	for slug, retires := range map[string]string{"alpha": "beta", "beta": "Gamma", "gamma": "alpha,outside", "self": "self"} {
		dev.Write(slug, "concept", "The page "+slug+".\n", "--supersedes", retires, "--code", "README.md")
	}
	dev.Write("outside", "concept", "Not in the ring.\n")
	testkit.Equal(t, retiredPages(dev), "wiki/concepts/outside.md")
	testkit.Contains(t, dev.Agent().Read("ctx://index"), "The page alpha", "The page beta", "The page gamma", "The page self")
	testkit.Contains(t, recalledFor(t, dev, "one", "README.md"), "The page ")
	testkit.Equal(t, strings.Count(dev.Fails(1, "lint"), "a cycle retires nothing"), 3)
}

func TestWhyFindsASourceByAnyOfItsNames(t *testing.T) {
	dev := soloMember(t)
	dev.Write("Talk", "source", "## Rejected alternatives\n\n- Polling, as it is slow.\n")
	dev.Write("talk", "entity", "A service of the same name.\n")
	for _, name := range []string{"talk", "TALK", "raw/sessions/talk.md"} {
		dev.Write("events", "concept", "We subscribe.\n", "--source", name, "--code", "README.md")
		testkit.Contains(t, dev.Ctx("why", "README.md"), "Polling, as it is slow.")
	}
}

func TestEveryReferenceFollowsOneRule(t *testing.T) {
	dev := soloMember(t)
	dev.Write("Target", "concept", "The page that is meant.\n")
	for slug, text := range map[string]string{
		"by-related":  "---\nrelated: [target]\n---\nText.\n",
		"by-path":     "---\nrelated: [wiki/concepts/target.md]\n---\nText.\n",
		"by-source":   "---\nsources: [TARGET]\n---\nText.\n",
		"by-wikilink": "See [[tArGeT]].\n",
		"by-link":     "See [it](target.md).\n",
	} {
		saveConcept(dev, slug, text)
	}
	references := []string{"by-related", "by-path", "by-source", "by-wikilink", "by-link"}
	testkit.Contains(t, dev.Ctx("show", "target"), references...)
	testkit.Lacks(t, dev.Try("lint").Output(), "dead-link")

	dev.Ctx("mv", "TARGET", "goal")
	testkit.Contains(t, dev.Ctx("show", "goal"), references...)
	testkit.Lacks(t, strings.ToLower(pageFiles(dev)), "target")
}

func TestEveryArgumentTakesAnyNameOfAPage(t *testing.T) {
	dev := soloMember(t)
	dev.Write("Queue", "concept", "## Why\n\nWhy we queue.\n", "--code", "README.md")
	dev.Ctx("push")
	agent := dev.Agent()
	for _, name := range []string{"Queue", "queue", "wiki/concepts/queue.md", ".contexo/wiki/concepts/Queue.md"} {
		for _, command := range []string{"show", "history", "diff", "blame", "verify", "push"} {
			dev.Ctx(command, name)
		}
		for _, tool := range []string{"ctx_read", "ctx_diff", "ctx_evolution"} {
			testkit.Contains(t, agent.Call(tool, testkit.Args{"slug": name}), "Why we queue.")
		}
		testkit.Contains(t, agent.Call("ctx_history", testkit.Args{"slug": name}), "created")
		agent.Call("ctx_edit_page", testkit.Args{"slug": name, "action": "verify"})
		agent.Call("ctx_push", testkit.Args{"slugs": []string{name}})
		testkit.Contains(t, dev.Ctx("rm", name), "wiki/concepts/Queue.md")
		testkit.Contains(t, dev.Ctx("restore", name), "wiki/concepts/Queue.md")
	}
	testkit.Contains(t, agent.Read("ctx://wiki/queue"), "Why we queue.")

	dev.Write("queue", "entity", "The queue itself.\n")
	testkit.Contains(t, dev.Fails(2, "show", "QUEUE"), "--type")
	testkit.Contains(t, dev.Ctx("show", "QUEUE", "--type", "entity"), "The queue itself.")
}
