//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
)

// longLife pushes and pulls one page at a time, beside a server that stays up.
func longLife(f *fixture) {
	agent := f.agent(f.ben)
	window := max(f.life/10, 1)
	fmt.Println("| After | Push | Pull | Plain git push | Store | Loose objects | Packs | mcp-ctx |\n|---|---|---|---|---|---|---|---|")
	var pushes, pulls []time.Duration
	for n := 1; n <= f.life; n++ {
		f.edit(f.ana.store())
		pushes = append(pushes, f.ana.ctx("push", "--yes").saying("Pushed 1 page").took)
		pulls = append(pulls, agent.call("ctx_pull", nil).saying("Pulled 1 page").took)
		agent.call("ctx_search", arguments{"query": f.query(n % f.size)})
		if n%window != 0 {
			continue
		}
		// Plain git, whose history stands still, shows what the machine's load explains.
		f.settle()
		var plain []time.Duration
		for range f.runs {
			f.edit(f.plainAna.dir)
			plain = append(plain, pushAll(f.plainAna).took)
		}
		counts := strings.Fields(f.ana.run("git", "-C", ".contexo", "count-objects", "-v").output)
		fmt.Printf("| %d | %s | %s | %s | %s | %s | %s | %s |\n", n, milliseconds(median(pushes)), milliseconds(median(pulls)), milliseconds(median(plain)),
			megabytes(sizeOf(f.ana.store())), counts[1], counts[7], megabytes(agent.memory("VmRSS")))
		pushes, pulls = nil, nil
	}
}

func sizeOf(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // a file may be packed away under us
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
