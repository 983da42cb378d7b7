package hooks

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"gitctx/hooks/hostjson"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/recall"
)

// toolInput is the arguments of any host's tools.
type toolInput struct {
	toolArguments
	sent jsontext.Value
}

type toolArguments struct {
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Offset       int    `json:"offset"`
	Limit        int    `json:"limit"`
	StartLine    int    `json:"start_line"`
	EndLine      int    `json:"end_line"`
	Old          string `json:"old_string"`
	New          string `json:"new_string"`
	Content      string `json:"content"`
	Command      string `json:"command"`
	Dir          string `json:"dir_path"`
	Workdir      string `json:"workdir"`
	Prompt       string `json:"prompt"`
	Message      string `json:"message"`
	SubagentType string `json:"subagent_type"`
	Slug         string `json:"slug"`
}

func (in *toolInput) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	err := json.UnmarshalDecode(decoder, &in.sent, json.WithUnmarshalers(nil))
	_ = hostjson.Unmarshal(in.sent, &in.toolArguments) // an odd number costs only what follows it
	return err
}

// toolOutput is what a command printed, which hosts send as a string, in an object, or as a list of parts.
type toolOutput string

func (out *toolOutput) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == jsontext.KindString {
		return json.UnmarshalDecode(decoder, (*string)(out))
	}
	if decoder.PeekKind() == jsontext.KindBeginArray {
		var list []struct{ Text string }
		err := json.UnmarshalDecode(decoder, &list)
		var text strings.Builder
		for _, part := range list {
			text.WriteString(part.Text)
		}
		*out = toolOutput(text.String())
		return err
	}
	var parts struct {
		Stdout, Stderr string
		LLMContent     toolOutput
	}
	err := json.UnmarshalDecode(decoder, &parts)
	*out = parts.LLMContent + toolOutput(parts.Stdout+"\n"+parts.Stderr)
	return err
}

const patchStart = "*** Begin Patch"

func (p payload) delegates() bool {
	return slices.Contains([]string{"Agent", "Task", "invoke_agent"}, p.Tool) || strings.HasSuffix(p.Tool, "spawn_agent")
}

func (p payload) task() string { return cmp.Or(p.ToolInput.Prompt, p.ToolInput.Message) }

// opensPage is true of our tools after which the agent knows what a page says.
func (p payload) opensPage() bool {
	return slices.ContainsFunc([]string{"ctx_read", "ctx_write_page", "ctx_edit_page"}, func(tool string) bool { return strings.HasSuffix(p.Tool, tool) })
}

// toolCues tells tools apart by their arguments where it can: hosts rename them more often.
func (p payload) toolCues(at recall.Site, e event) []recall.Cue {
	in := p.ToolInput
	file := cmp.Or(in.FilePath, in.NotebookPath, in.Path)
	switch {
	case strings.Contains(in.Command, patchStart):
		files, old, text := readPatch(in.Command)
		return []recall.Cue{at.Edit(files, old, text)}
	case in.Command != "":
		output := cmp.Or(p.Error, string(p.ToolResponse), string(p.ToolOutput), p.ToolResult.Text)
		return at.In(cmp.Or(in.Dir, in.Workdir)).Command(in.Command, output, e.outcome)
	case file == "":
		return nil
	case in.Old+in.New+in.Content != "" || e.moment == toolPending && strings.Contains(p.Tool, "Edit"):
		if e.moment != toolPending {
			in.Old = in.New // which is where the file now has it
		}
		return []recall.Cue{at.Edit([]string{file}, in.Old, cmp.Or(in.New, in.Content))}
	}
	lines := anchor.Span{Start: cmp.Or(in.StartLine, in.Offset), End: in.EndLine}
	if in.Limit > 0 {
		lines.Start = max(lines.Start, 1)
		lines.End = lines.Start + in.Limit - 1
	}
	lines.End = max(lines.End, lines.Start)
	return []recall.Cue{at.Read(file, lines)}
}

// readPatch gives the files of one of Codex's patches, the first lines that it removes, and all that it adds.
func readPatch(patch string) (files []string, old, text string) {
	var added strings.Builder
	for line := range strings.Lines(patch) {
		if header, file, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(header, "*** ") {
			files = append(files, strings.TrimSpace(file))
		} else if rest, ok := strings.CutPrefix(line, "+"); ok {
			added.WriteString(rest)
		} else if rest, ok := strings.CutPrefix(line, "-"); ok && strings.TrimSpace(old) == "" {
			old = rest
		}
	}
	return files, old, added.String()
}
