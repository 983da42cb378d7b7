package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
)

// git's own completion calls _git_ctx with the whole line in words, and adds no space after a word.
const bashAfterGit = `
_git_ctx() {
    local at=${__git_cmd_idx:-1} out directive
    local words=(git-ctx "${words[@]:at+1:cword-at}")
    compopt +o nospace 2>/dev/null
    __git-ctx_get_completion_results
    __git-ctx_process_completion_results
}
`

// fish should hand `git ctx` to the completion of git-ctx by itself, but 3.6.0 does not.
// The script therefore goes in conf.d, which fish reads without being asked.
const fishAfterGit = `
complete -c git -f -n '__fish_git_using_command ctx' -a '(__fish_git_complete_custom_command ctx)'
`

func completionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:       "completion bash|zsh|fish",
		Short:     "Print a shell's completion script",
		Long:      "Print a shell's completion script. `make install` and the release archives already put these in place.",
		Example:   "  git ctx completion fish > ~/.config/fish/conf.d/git-ctx.fish",
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"bash", "zsh", "fish"},
		RunE: func(cmd *cobra.Command, args []string) error {
			script, err := completionScript(cmd.Root(), args[0])
			a.print(script)
			return err
		},
	}
}

// completionScript is cobra's script, made to work after `git ctx` as well as after `git-ctx`.
func completionScript(root *cobra.Command, shell string) (string, error) {
	var script strings.Builder
	switch shell {
	case "bash":
		err := root.GenBashCompletionV2(&script, true)
		return script.String() + bashAfterGit, err
	case "zsh":
		// After git, the first word is "ctx", which is no program.
		err := root.GenZshCompletion(&script)
		return strings.Replace(script.String(), "${words[1]} __complete", "git-ctx __complete", 1), err
	default:
		err := root.GenFishCompletion(&script, true)
		return script.String() + fishAfterGit, err
	}
}

// completeValues offers slugs wherever a command's usage says SLUG, and the values of --type and --tag.
func completeValues(a *app, root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if strings.Contains(cmd.Use, "SLUG") {
			cmd.ValidArgsFunction = fromPages(a, func(e library.Entry) []string { return []string{string(e.Slug)} })
		}
		// Registering fails only where the command has no such flag.
		_ = cmd.RegisterFlagCompletionFunc("tag", fromPages(a, func(e library.Entry) []string { return e.Tags }))
		_ = cmd.RegisterFlagCompletionFunc("type", completeTypes)
	}
}

func completeTypes(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return lists.Map(page.Types, func(t page.Type) string { return string(t) }), cobra.ShellCompDirectiveNoFileComp
}

func fromPages(a *app, values func(library.Entry) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		l, err := a.project()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		entries, _, err := l.List(cmd.Context(), library.Filter{})
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var offers []string
		for _, entry := range entries {
			for _, value := range values(entry) {
				if strings.HasPrefix(value, typed) && isShellWord(value) {
					offers = append(offers, value)
				}
			}
		}
		slices.Sort(offers)
		return slices.Compact(offers), cobra.ShellCompDirectiveNoFileComp
	}
}

// isShellWord keeps a teammate's tag from becoming code: the scripts expand what they are offered.
func isShellWord(value string) bool {
	return !strings.ContainsAny(value, " \t\n$`\\\"'!&|;<>(){}[]*?~#:")
}
