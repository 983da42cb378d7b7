// Package quietterm keeps huh's libraries from querying the terminal while
// they initialise, which stalls every command for five seconds on a terminal
// that does not answer.
//
// Go initialises a package as soon as its imports are ready. This one must
// import nothing but os, so that it comes before them.
package quietterm

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. Call it first thing in main.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
