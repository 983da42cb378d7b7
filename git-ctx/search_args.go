package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// protectQuery lets a search for "-Wall" or "-1 retries" do without "--". With
// two dashes, or beside other words, what looks like a flag is a mistyped flag.
func protectQuery(root *cobra.Command, args []string) []string {
	search, rest, err := root.Find(args)
	if err != nil || search.Name() != "search" || args[0] != "search" || slices.Contains(args, "--") {
		return args
	}
	search.InitDefaultHelpFlag()
	var flags, words []string
	for i := 0; i < len(rest); i++ {
		name, _, hasValue := strings.Cut(rest[i], "=")
		long, isLong := strings.CutPrefix(name, "--")
		flag := search.Flags().Lookup(long)
		if !isLong {
			flag = nil
			if short := strings.TrimRight(name, "0123456789"); len(short) == 2 && short[0] == '-' {
				flag, hasValue = search.Flags().ShorthandLookup(short[1:]), hasValue || short != name
			}
		}
		if flag == nil {
			words = append(words, rest[i])
			continue
		}
		if flags = append(flags, rest[i]); flag.NoOptDefVal == "" && !hasValue {
			if i++; i == len(rest) {
				return args
			}
			flags = append(flags, rest[i])
		}
	}
	if len(words) != 1 || strings.HasPrefix(words[0], "--") {
		return args
	}
	return slices.Concat(args[:1], flags, []string{"--"}, words)
}
