package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gitctx/plumbing/sys/fault"
)

// usageError gives a fix to what cobra refused, unless it has one.
func usageError(cmd *cobra.Command, err error) error {
	if errors.As(err, new(*fault.Error)) && !errors.As(err, new(*pflag.InvalidValueError)) {
		return err
	}
	return fault.New(fault.Usage, seeHelp(cmd), "%s", strings.TrimSpace(err.Error()))
}

// plainSwitches has usage list "--json" where pflag would list "--json[=true|false]".
func plainSwitches(usage func(*cobra.Command) error) func(*cobra.Command) error {
	return func(cmd *cobra.Command) error {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = struct{ pflag.Value }{flag.Value} // hides IsBoolFlag
			}
		})
		return usage(cmd)
	}
}

func seeHelp(cmd *cobra.Command) string { return "see `" + cmd.CommandPath() + " -h`" }

// explainArguments rewords cobra's "accepts 1 arg(s), received 0", and the
// "unknown command" that it calls any argument of a command that takes none.
func explainArguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err == nil || cmd.HasSubCommands() {
			return err
		}
		fix := fmt.Sprintf("the form is `%s`; %s", strings.TrimSuffix(cmd.UseLine(), " [flags]"), seeHelp(cmd))
		for n, arg := range slices.Backward(args) {
			if check(cmd, args[:n]) == nil {
				return fault.New(fault.Usage, fix, "unexpected argument %q", arg)
			}
		}
		if len(args) > 0 && len(cmd.ValidArgs) > 0 {
			return fault.New(fault.Usage, fix, "%w", err)
		}
		return fault.New(fault.Usage, fix, "an argument is missing")
	}
}

// helpCommand replaces cobra's, which answers an unknown command with success.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Show a command's help",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, _, err := cmd.Root().Find(args)
			if err != nil {
				return usageError(cmd.Root(), err)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}
