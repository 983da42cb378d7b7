package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/huh"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/frame"
)

// confirmPush returns nil once a person has agreed to the batch, which they may have narrowed.
func (a *app) confirmPush(ctx context.Context, batch *teamsync.Batch) error {
	if !a.canAsk() {
		return fault.New(fault.NeedsConfirmation, "look at it with `git ctx push --dry-run --show-diff`, then push with --yes",
			"this push edits or deletes pages that the team has, and there is no terminal to ask on; nothing was sent")
	}
	for !batch.Empty() {
		key, err := a.choose(ctx, fmt.Sprintf("Push %d page(s)?", len(batch.Items)),
			answer{"n", "No, send nothing"}, answer{"y", "Yes, push"}, answer{"d", "Show the diff"}, answer{"l", "Leave pages out"})
		switch {
		case err != nil || key == "y":
			return err
		case key == "n":
			a.warn("Nothing was sent\n")
			return exitCode(fault.Failed)
		case key == "d" && isTerminal(a.stdout):
			a.page(ctx, a.batchDiff(ctx, batch))
		case key == "d":
			a.warn(a.batchDiff(ctx, batch))
		case key == "l":
			if err := a.leavePagesOut(ctx, batch); err != nil {
				return err
			}
			a.warn(a.paintLines(ctx, report.Preview(batch, report.AllRows), syncColor))
		}
	}
	return nil
}

func (a *app) leavePagesOut(ctx context.Context, batch *teamsync.Batch) error {
	options := lists.Map(batch.Items, func(i teamsync.Item) huh.Option[page.Ref] { return huh.NewOption(report.PreviewRow(&i), i.Ref) })
	var leftOut []page.Ref
	err := a.ask(ctx, huh.NewMultiSelect[page.Ref]().Title("Mark the pages to leave out").Options(options...).Value(&leftOut))
	for _, ref := range leftOut {
		batch.LeaveOut(ref)
	}
	return err
}

// batchDiff quotes teammates' lines, so off a terminal, where a model may be reading, it is framed.
func (a *app) batchDiff(ctx context.Context, batch *teamsync.Batch) string {
	var text strings.Builder
	for i := range batch.Items {
		item := &batch.Items[i]
		diff := item.ServedDiff
		if a.onTerminal() {
			diff = item.Diff
		}
		fmt.Fprintf(&text, "\n%s\n%s", a.paint(ctx, bold, item.Path()), a.paintLines(ctx, diff().Text(), diffColor))
	}
	if a.onTerminal() || text.Len() == 0 {
		return text.String()
	}
	var b frame.Builder
	b.DataBanner("the changes in this push")
	b.More("name fewer pages")
	b.Verbatim(strings.TrimPrefix(text.String(), "\n"))
	return b.String()
}
