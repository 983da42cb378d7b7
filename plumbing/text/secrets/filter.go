package secrets

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// filterEnv and the functions of [compileFilter] are the part of the library's filter language that notes.toml uses.
type filterEnv struct {
	Finding candidate `expr:"finding"`
}

type candidate struct {
	RuleID     string `expr:"rule_id"`
	Secret     string `expr:"secret"`
	Match      string `expr:"match"`
	Around     string `expr:"fragment_raw"`
	MatchStart int    `expr:"match_start_idx"`
	MatchEnd   int    `expr:"match_end_idx"`
	LineStart  int    `expr:"match_line_start_idx"`
}

func compileFilter(source string) (*vm.Program, error) {
	matches := func(args ...any) (any, error) { return args[1].(*patternList).matches(args[0].(string)), nil }
	return expr.Compile(cmp.Or(source, "false"), expr.Env(&filterEnv{}), expr.AsBool(), expr.Patch(listCompiler{}),
		expr.Function("matchesAny", matches), expr.Function("containsAny", matches),
		expr.Function("entropy", func(args ...any) (any, error) { return entropy(args[0].(string)), nil }))
}

// listCompiler turns the list in each call of matchesAny or containsAny into a patternList.
type listCompiler struct{}

func (listCompiler) Visit(node *ast.Node) {
	call, ok := (*node).(*ast.CallNode)
	if !ok || len(call.Arguments) != 2 {
		return
	}
	list, ok := call.Arguments[1].(*ast.ArrayNode)
	if !ok {
		return
	}
	var patterns []string
	for _, item := range list.Nodes {
		pattern := item.(*ast.StringNode).Value
		if call.Callee.String() == "containsAny" {
			pattern = "(?i)" + regexp.QuoteMeta(pattern)
		}
		patterns = append(patterns, "(?:"+pattern+")")
	}
	joined := strings.Join(patterns, "|")
	call.Arguments[1] = &ast.ConstantNode{Value: &patternList{
		screen: sync.OnceValue(func() *automaton { return newAutomaton(joined) }),
		exact:  sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(joined) }),
	}}
}

type patternList struct {
	screen func() *automaton
	exact  func() *regexp.Regexp
}

func (p *patternList) matches(text string) bool {
	return len(p.screen().suspects(text)) > 0 && p.exact().MatchString(text)
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
