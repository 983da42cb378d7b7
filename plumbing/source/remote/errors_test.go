package remote

import (
	"testing"

	"gitctx/plumbing/sys/fault"
)

func TestACallersTimeLimitKeepsItsFix(t *testing.T) {
	limit := fault.New(fault.Failed, "run it in a terminal", "stopped after 50s")
	err := new(Remote).explain("cannot fetch", limit)
	if err.Error() != "cannot fetch: stopped after 50s" || fault.FixOf(err) != "run it in a terminal" {
		t.Errorf("got %q, with the fix %q", err, fault.FixOf(err))
	}
}
