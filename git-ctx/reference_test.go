//go:build docs

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gitctx/tests/generated"
)

const manualHead = `git-ctx 1 "" "git-ctx" "Git Manual"
===

# NAME

git-ctx - %s

# SYNOPSIS

**git ctx** *COMMAND* [*FLAGS*]

# DESCRIPTION

git-ctx keeps a team's knowledge about its code as markdown pages in **.contexo/**,
and shares them through a ref of any git remote. Coding agents reach the same pages
through the MCP server **mcp-ctx**. Start with **git ctx init**.

`

const exitCodes = "0 done, 1 failed, 2 wrong usage, 3 conflict, 4 confirmation needed.\n"

func TestReference(t *testing.T) {
	root := rootCommand(newApp())
	var overview, reference, manual strings.Builder
	fmt.Fprintf(&manual, manualHead, strings.ToLower(root.Short[:1])+root.Short[1:])
	for _, group := range root.Groups() {
		title := strings.TrimSuffix(group.Title, ":")
		fmt.Fprintf(&manual, "# %s\n\n", strings.ToUpper(title))
		var links []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && !cmd.Hidden {
				links = append(links, fmt.Sprintf("[%s](#git-ctx-%[1]s)", cmd.Name()))
				describe(cmd, &reference, &manual)
			}
		}
		fmt.Fprintf(&overview, "| %s | %s |\n", title, strings.Join(links, ", "))
	}
	generated.Check(t, "../docs/reference/commands.md",
		"# Commands\n\n"+generated.Notice+"\n\n| To | Run `git ctx` with |\n|---|---|\n"+overview.String()+
			"\nExit codes: "+exitCodes+reference.String())
	manual.WriteString("# EXIT STATUS\n\n" + exitCodes + "\n# SEE ALSO\n\n**git**(1)\n")
	generated.Check(t, "../docs/man/git-ctx.1", string(md2man.Render([]byte(manual.String()))))
}

// describe writes a command and its subcommands as markdown, once for the web and once for md2man, whose tables are poor.
func describe(cmd *cobra.Command, reference, manual *strings.Builder) {
	about := cmd.Long
	if about == "" {
		about = cmd.Short + "."
	}
	about = generated.Prose(about)
	usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
	fmt.Fprintf(reference, "\n## %s\n\n`%s`\n\n%s\n", cmd.CommandPath(), usage, about)
	fmt.Fprintf(manual, "### %s\n\n%s\n\n", generated.Prose(usage), about)

	if cmd.HasAvailableLocalFlags() {
		reference.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			name, meaning := describeFlag(flag)
			reference.WriteString(generated.Row("`"+name+"`", meaning))
			fmt.Fprintf(manual, "`%s`\n: %s\n\n", name, meaning)
		}
	})
	if cmd.Example != "" {
		example := "```\n" + strings.TrimSpace(strings.ReplaceAll(cmd.Example, "\n  ", "\n")) + "\n```\n"
		reference.WriteString("\n" + example)
		manual.WriteString("Example:\n\n" + example + "\n")
	}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			describe(sub, reference, manual)
		}
	}
}

func describeFlag(flag *pflag.Flag) (name, meaning string) {
	value, meaning := pflag.UnquoteUsage(flag)
	name = strings.TrimSpace("--" + flag.Name + " " + value)
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	switch flag.DefValue {
	case "", "0", "false", "[]":
	default:
		meaning += " (default " + flag.DefValue + ")"
	}
	return name, generated.Prose(meaning)
}
