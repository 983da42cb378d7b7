package shell

import (
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		`cat a.go "b c.go" d\ e.go`:          "{[{a.go 0 0} {b c.go 0 0} {d e.go 0 0}] true false}",
		`cd x && (cd y; cat a) && tail /b`:   "{[{x/y/a 0 0} {/b 0 0}] true false}",
		`nl -ba a | sed -n '10,20p'`:         "{[{a 10 20}] true true}",
		`sed -n 7p a 2>/dev/null`:            "{[{a 7 7}] true false}",
		`head -30 a`:                         "{[{a 1 30}] true false}",
		`rg -n a.go b.go`:                    "{[{b.go 0 0}] true false}",
		`timeout 5 env A=1 /bin/cat a`:       "{[{a 0 0}] true false}",
		`bash -lc 'cat a; make'`:             "{[{a 0 0}] false true}",
		`git show HEAD:a`:                    "{[{a 0 0}] true false}",
		`git add a && go test a`:             "{[] false false}",
		`echo "$(cat a)" $HOME/b; wc -l < c`: "{[{a 0 0} {c 0 0}] true true}",
		"cat > a <<EOF\ncat b\nEOF":          "{[{a 0 0}] true false}",
		`cat "a`:                             "{[] false false}",
		`env`:                                "{[] true false}",
		`sh`:                                 "{[] false false}",
	} {
		if got := fmt.Sprint(Parse(line)); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
