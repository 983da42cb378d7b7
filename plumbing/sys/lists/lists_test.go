package lists_test

import (
	"slices"
	"strconv"
	"testing"

	"gitctx/plumbing/sys/lists"
)

func TestStepsKeepOrderAndLeaveTheirInputAlone(t *testing.T) {
	items := []int{3, 1, 2, 1}
	if got := lists.Map(lists.Without(items, []int{1, 7}), strconv.Itoa); !slices.Equal(got, []string{"3", "2"}) {
		t.Errorf("without 1 and 7: %v", got)
	}
	if got := lists.AppendNew(lists.AppendNew(items, 2), 4); !slices.Equal(got, []int{3, 1, 2, 1, 4}) {
		t.Errorf("with 2 and 4: %v", got)
	}
}
