// Package tests checks the product through its built binaries. See testkit.
package tests

import (
	"testing"

	"gitctx/tests/testkit"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	testkit.RunScripts(t, "testdata")
}
