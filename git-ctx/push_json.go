package main

import (
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
)

type pushedPageJSON struct {
	page.Ref
	Path   string          `json:"path"`
	Action teamsync.Action `json:"action"`
}

type pushJSON struct {
	Pushed         int                  `json:"pushed"`
	Head           string               `json:"head"`
	Branch         string               `json:"branch,omitempty"`
	InReview       []page.Ref           `json:"in_review"`
	PrivateOrDraft []teamsync.LocalPage `json:"private_or_draft"`
	Retries        int                  `json:"retries"`
	Pages          []pushedPageJSON     `json:"pages"`
	Pulled         *teamsync.Pulled     `json:"pulled"`
	Conflicts      []page.Ref           `json:"conflicts"`
	Missing        []page.Ref           `json:"missing"`
	Problems       []teamsync.Problem   `json:"problems"`
}

func newPushJSON(batch *teamsync.Batch, pushed *teamsync.Pushed) pushJSON {
	result := pushJSON{Pulled: batch.Pulled, InReview: batch.InReview, PrivateOrDraft: batch.Local, Conflicts: batch.Conflicts, Missing: batch.Missing, Problems: batch.Problems}
	if pushed != nil {
		result.Pushed, result.Head, result.Retries, result.Branch = pushed.Count, pushed.Head, pushed.Retries, pushed.Branch
	}
	if !batch.Blocked {
		for _, item := range batch.Items {
			result.Pages = append(result.Pages, pushedPageJSON{item.Ref, item.Path(), item.Action})
		}
	}
	return result
}
