package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/handshake"
	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/report"
)

type editPageArguments struct {
	Slug    string    `arg:"slug,required"`
	Type    page.Type `arg:"type"`
	Action  string    `arg:"action" enum:"replace,append,drop,rename,delete,verify"`
	Section string    `arg:"section"`
	Text    string    `arg:"text"`
	NewSlug page.Slug `arg:"new_slug"`
	Resolve string    `arg:"resolve" enum:"mine,theirs"`

	Summary    *string   `arg:"reasoning_summary"`
	Tags       *[]string `arg:"tags"`
	Related    *[]string `arg:"related"`
	Sources    *[]string `arg:"sources"`
	Code       *[]string `arg:"code"`
	Supersedes *[]string `arg:"supersedes"`
}

func editPageTool() tool {
	return newTool("ctx_edit_page", destroys,
		"Change a section (by heading) or the page; verify: it is still true. Or resolve a conflict, or set metadata.",
		editPage)
}

func editPage(ctx context.Context, s *workplace, args editPageArguments) (string, error) {
	if err := args.check(); err != nil {
		return "", fmt.Errorf("ctx_edit_page: %w", err)
	}
	ref, err := s.library.Home.FindKnown(args.Slug, args.Type)
	if err != nil {
		return "", err
	}
	switch args.Action {
	case "":
		if args.Resolve == "" {
			return s.written(edit.SetMetadata(ctx, s.library, &s.seen, ref, args.metadata()))
		}
		favor := merge.Mine
		if args.Resolve == "theirs" {
			favor = merge.Theirs
		}
		if err := s.seen.Conflicts.Resolve(ctx, s.library.Home, ref, favor); err != nil {
			return "", err
		}
		s.own.Add(s.library.Home, ref)
		return fmt.Sprintf("Resolved %s with %s\n", ref.Path(), args.Resolve), nil
	case "rename":
		to, err := s.library.Home.NewRef(string(ref.Type), string(args.NewSlug))
		if err != nil {
			return "", err
		}
		moved, err := handshake.MoveOwn(ctx, s.library.Home, &s.own, ref, to)
		if err != nil {
			return "", err
		}
		return report.Moved(moved, report.FewRows), nil
	case "delete":
		removed, err := edit.Remove(ctx, s.library.Home, ref)
		if err != nil {
			return "", err
		}
		s.own.Add(s.library.Home, ref)
		text := report.Removed(removed)
		if removed.Shared {
			text += "ctx_push sends a deletion only when slugs names it.\n"
		}
		return text, nil
	case "verify":
		verified, err := edit.Verify(ctx, s.library, ref, edit.Repin{Code: *cmp.Or(args.Code, new([]string))})
		if err != nil {
			return "", err
		}
		if !verified.Unchanged {
			s.own.Add(s.library.Home, ref)
		}
		return report.Verified(verified), nil
	}
	change := edit.SectionEdit{Action: edit.SectionAction(args.Action), Heading: args.Section, Text: args.Text}
	return s.written(edit.EditSection(ctx, s.library.Home, &s.seen, ref, change))
}

// check refuses an argument that the action lacks, or would ignore.
func (args editPageArguments) check() error {
	needsText := args.Action == "replace" || args.Action == "append"
	metadata := args.metadata()
	if args.Action == "verify" {
		metadata.Code = nil
	}
	setsKeys := metadata != edit.Metadata{}
	switch {
	case args.Action != "" && args.Resolve != "" || (args.Action+args.Resolve == "") != setsKeys:
		return errors.New("give either action (replace, append, drop, rename, delete, verify), resolve (mine, theirs) or metadata to set")
	case (args.Section != "") != (needsText || args.Action == "drop"):
		return errors.New("replace, append and drop need section, and nothing else takes it")
	case (args.Text != "") != needsText:
		return errors.New("replace and append need text, and nothing else takes it")
	case (args.NewSlug != "") != (args.Action == "rename"):
		return errors.New("rename needs new_slug, and nothing else takes it")
	}
	return nil
}

func (args editPageArguments) metadata() edit.Metadata {
	return edit.Metadata{
		Summary: args.Summary, Tags: args.Tags, Related: args.Related, Sources: args.Sources, Code: args.Code, Supersedes: args.Supersedes,
	}
}
