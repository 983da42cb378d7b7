package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"gitctx/plumbing/page"
)

// jsonFlag adds --json.
func jsonFlag(cmd *cobra.Command, into *bool) {
	cmd.Flags().BoolVar(into, "json", false, "print JSON")
}

// typeFlag adds --type. The type stays empty when the flag is not given.
func typeFlag(cmd *cobra.Command, into *page.Type) {
	cmd.Flags().Var((*typeValue)(into), "type", "the type of page: concept, entity, analysis or source")
}

type typeValue page.Type

func (v *typeValue) String() string { return string(*v) }
func (v *typeValue) Type() string   { return "TYPE" }

func (v *typeValue) Set(name string) error {
	parsed, err := page.ParseType(name)
	*v = typeValue(parsed)
	return err
}

// limitFlag adds --limit and -n, where 0 means no limit.
func limitFlag(cmd *cobra.Command, into *int, byDefault int) {
	*into = byDefault
	cmd.Flags().VarP((*limitValue)(into), "limit", "n", "show at most N; 0 shows all")
}

type limitValue int

func (v *limitValue) String() string { return strconv.Itoa(int(*v)) }
func (v *limitValue) Type() string   { return "N" }

func (v *limitValue) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return errors.New("want a whole number, 0 or more")
	}
	*v = limitValue(n)
	return nil
}
