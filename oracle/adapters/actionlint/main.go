// Lockstep's protocol in front of actionlint's expression parser; see docs/third-party.md.
package main

import (
	"slices"
	"strings"

	"github.com/rhysd/actionlint"
	"lockstep/protocol"
)

// The runner checks names and counts of arguments as it parses. actionlint does that later, among
// type checks that are stricter than the runner on purpose, so only these of its complaints count.
var parseTimeComplaints = []string{
	"undefined variable ",
	"undefined function ",
	"case() requires an odd number",
}

const wrongCount = `number of arguments is wrong. function "`

func main() {
	protocol.Serve(protocol.Hello{
		Name:      "actionlint",
		Module:    "github.com/rhysd/actionlint",
		Languages: []string{"expr"},
	}, answer)
}

func answer(asked protocol.Request) protocol.Answer {
	if asked.Lang != "expr" || asked.Op != "parse" {
		return protocol.Unsupported("actionlint evaluates nothing: ask with --op parse")
	}
	source := asked.Input + "}}"
	lexer := actionlint.NewExprLexer(source)
	tree, err := actionlint.NewExprParser().Parse(lexer)
	if err != nil {
		return protocol.Rejection("parse", err.Message)
	}
	if lexer.Offset() < len(source) {
		return protocol.Unsupported("'}}' ends the expression early")
	}
	_, complaints := actionlint.NewExprSemanticsChecker(false, nil).Check(tree)
	misfits := map[int]int{} // by the offset of the call
	for _, complaint := range complaints {
		counts := slices.ContainsFunc(parseTimeComplaints, func(start string) bool {
			return strings.HasPrefix(complaint.Message, start)
		})
		// A failed call gets a complaint for each overload. Its count is wrong only if it fits none.
		if signature, found := strings.CutPrefix(complaint.Message, wrongCount); found {
			name, _, _ := strings.Cut(signature, "(")
			misfits[complaint.Offset]++
			counts = misfits[complaint.Offset] == len(actionlint.BuiltinFuncSignatures[strings.ToLower(name)])
		}
		if counts {
			return protocol.Rejection("parse", complaint.Message)
		}
	}
	return protocol.Answer{"status": "ok"}
}
