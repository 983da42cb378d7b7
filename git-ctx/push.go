package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

type pushOptions struct {
	teamsync.PushRequest
	yes, showDiff, withdraw bool
}

func pushCommand(a *app) *cobra.Command {
	var o pushOptions
	cmd := &cobra.Command{
		Use:   "push [SLUG...]",
		Short: "Send the pages that changed to the team",
		Long: `Send the pages that changed, or only those that the slugs, --tag and --type choose.

The batch lands whole or not at all. Editing or deleting a page that the team has
needs a yes: on a terminal push asks, and elsewhere it needs --yes.`,
		Example: "  git ctx push\n  git ctx push --tag billing --dry-run --show-diff\n  git ctx push stripe-subscription -m 'Trials are 30 days' --yes",
		RunE: a.inProject(func(ctx context.Context, l *library.Library, slugs []string) error {
			o.Slugs = slugs
			if o.withdraw {
				return a.withdraw(ctx, l, o)
			}
			return a.push(ctx, l, o)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Tag, "tag", "", "only pages with this `TAG` (also --feature)")
	flagAliases(cmd, map[string]string{"feature": "tag"})
	typeFlag(cmd, &o.Type)
	flags.StringVarP(&o.Message, "message", "m", "", "the commit `MESSAGE`")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&o.DryRun, "dry-run", false, "show what would be sent, and change nothing")
	flags.BoolVar(&o.showDiff, "show-diff", false, "show each page's changes")
	flags.StringSliceVar(&o.AllowedSecrets, "allow-secret", nil, "let the finding with this `FINGERPRINT` through; on a terminal only")
	flags.BoolVar(&o.Recreate, "recreate", false, "put back a ref that has vanished from the server")
	flags.BoolVar(&o.WithHistory, "with-history", false, "send the old commits too, to an empty remote")
	flags.BoolVar(&o.Propose, "propose", false, "send the pages to a new branch, for review on the git host")
	flags.BoolVar(&o.withdraw, "withdraw", false, "take back the proposals that hold these slugs, or all, and send nothing")
	for _, other := range []string{"propose", "tag", "type", "dry-run", "recreate", "with-history"} {
		cmd.MarkFlagsMutuallyExclusive("withdraw", other)
	}
	cmd.MarkFlagsMutuallyExclusive("propose", "recreate")
	cmd.MarkFlagsMutuallyExclusive("propose", "with-history")
	return a.withJSON(cmd)
}

func (a *app) push(ctx context.Context, l *library.Library, o pushOptions) error {
	if len(o.AllowedSecrets) > 0 && !a.canAsk() {
		return fault.New(fault.NeedsConfirmation, "run this command yourself, in a terminal", "only a person at a terminal can use --allow-secret")
	}
	batch, err := teamsync.Prepare(ctx, l.Home, o.PushRequest)
	if err != nil {
		return err
	}
	a.tell(a.paintLines(ctx, report.Preview(batch, report.AllRows), syncColor))
	if o.showDiff {
		a.tell(a.batchDiff(ctx, batch))
	}

	var pushed *teamsync.Pushed
	if !o.DryRun {
		if batch.NeedsConfirmation() && !batch.Blocked && !o.yes {
			if err := a.confirmPush(ctx, batch); err != nil {
				// What came in, and what was left out, holds without the push.
				a.tell(report.AroundPush(batch, mostPulledRows))
				return err
			}
		}
		if pushed, err = teamsync.Send(ctx, l.Home, batch); err != nil {
			return err
		}
	}
	err = printResult(a, newPushJSON(batch, pushed), report.Pushed(batch, pushed, mostPulledRows))
	return cmp.Or(err, batch.Err())
}

func (a *app) withdraw(ctx context.Context, l *library.Library, o pushOptions) error {
	withdrawn, pulled, err := teamsync.Withdraw(ctx, l.Home, o.Slugs)
	if err != nil && len(withdrawn) == 0 {
		return err
	}
	return cmp.Or(printResult(a, withdrawn, report.Withdrawn(withdrawn, pulled, mostPulledRows)), err)
}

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
