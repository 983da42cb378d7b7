package main

import (
	"context"

	"github.com/spf13/cobra"
)

// commandGroups lists every command, under the headings of the help text.
func commandGroups(a *app) []commandGroup {
	return []commandGroup{
		{"Share with the team:", []*cobra.Command{
			pullCommand(a), pushCommand(a), statusCommand(a), resolveCommand(a),
		}},
		{"Write pages:", []*cobra.Command{
			writeCommand(a), editCommand(a), mvCommand(a), rmCommand(a), restoreCommand(a),
			importCommand(a), lintCommand(a),
		}},
		{"Find and read:", []*cobra.Command{
			searchCommand(a), showCommand(a), lsCommand(a), recallCommand(a), webCommand(a),
		}},
		{"Tie pages to code:", []*cobra.Command{
			whyCommand(a), staleCommand(a), verifyCommand(a),
		}},
		{"Look back:", []*cobra.Command{
			logCommand(a), activityCommand(a), historyCommand(a), diffCommand(a), evolutionCommand(a), blameCommand(a),
		}},
		{"Set up:", []*cobra.Command{
			initCommand(a), remoteCommand(a), completionCommand(a), hooksCommand(a), mcpCommand(a), captureCommand(a),
			doctorCommand(a), detachCommand(a), versionCommand(a),
			backgroundCommand(), gitHookCommand(a), // hidden
		}},
	}
}

type commandGroup struct {
	title    string
	commands []*cobra.Command
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "git-ctx",
		Short:         "Team memory for coding agents, shared through any git remote",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "git ctx"},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	for _, group := range commandGroups(a) {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.SetUsageFunc(plainSwitches(root.UsageFunc()))
	root.SetHelpCommand(helpCommand())
	root.SetHelpCommandGroupID("Set up:")
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	return root
}

// execute runs a command line. Whatever cobra refuses before a command starts
// is a usage error.
func execute(ctx context.Context, a *app, args []string) error {
	root := rootCommand(a)
	started := false
	for _, command := range root.Commands() {
		onStart(command, func() { started = true })
	}
	if len(args) > 0 && args[0] == cobra.ShellCompRequestCmd {
		completeValues(a, root)
	}
	if len(args) > 0 && args[0] == "--version" {
		args[0] = "version"
	}
	root.SetArgs(protectQuery(root, args))
	command, err := root.ExecuteContextC(ctx)
	if err == nil || started {
		return err
	}
	return usageError(command, err)
}

// onStart has a command and those below it call notify once their arguments are accepted.
func onStart(command *cobra.Command, notify func()) {
	runE := command.RunE
	if runE == nil && command.HasSubCommands() {
		// Left alone, cobra answers a mistyped subcommand with help and success.
		command.Args = cobra.NoArgs
		runE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if command.Args != nil {
		command.Args = explainArguments(command.Args)
	}
	if runE != nil {
		command.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return runE(cmd, args)
		}
	}
	for _, sub := range command.Commands() {
		onStart(sub, notify)
	}
}
