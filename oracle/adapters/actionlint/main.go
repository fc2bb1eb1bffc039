// Lockstep's protocol in front of actionlint's parsers; see docs/third-party.md.
package main

import (
	"os"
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
	if len(os.Args) == 3 && os.Args[1] == "--time-workflows" {
		timeWorkflows(os.Args[2])
		return
	}
	protocol.Serve(protocol.Hello{
		Name:      "actionlint",
		Module:    "github.com/rhysd/actionlint",
		Languages: []string{"expr", "workflow"},
		Ops:       []string{"parse"},
		Lacks:     []string{"calls", "bad_utf8"},
	}, answer)
}

func answer(asked protocol.Request) protocol.Answer {
	switch {
	case asked.Op != "parse":
		return protocol.Unsupported("actionlint evaluates nothing: ask with --op parse")
	case asked.Lang == "workflow":
		return checkWorkflow(asked)
	case asked.Lang == "expr":
		return checkExpression(asked.Input)
	}
	return protocol.Unsupported("no such language")
}

func checkExpression(input string) protocol.Answer {
	source := input + "}}"
	lexer := actionlint.NewExprLexer(source)
	tree, err := actionlint.NewExprParser().Parse(lexer)
	if err != nil {
		return protocol.Rejection("parse", err.Message)
	}
	if lexer.Offset() < len(source) {
		return protocol.Unsupported("'}}' ends the expression early")
	}
	_, complaints := actionlint.NewExprSemanticsChecker(false, nil).Check(tree)
	misfits := misfitCounts{}
	for _, complaint := range complaints {
		if misfits.failsToParse(complaint.Message, actionlint.Pos{Line: complaint.Line, Col: complaint.Column}) {
			return protocol.Rejection("parse", complaint.Message)
		}
	}
	return protocol.Answer{"status": "ok"}
}

// misfitCounts says how many overloads the call at each place does not fit.
type misfitCounts map[actionlint.Pos]int

// failsToParse tells whether a complaint is of a kind that the runner's expression parser makes.
func (misfits misfitCounts) failsToParse(message string, place actionlint.Pos) bool {
	// A failed call gets a complaint for each overload. Its count is wrong only if it fits none.
	if signature, found := strings.CutPrefix(message, wrongCount); found {
		name, _, _ := strings.Cut(signature, "(")
		misfits[place]++
		return misfits[place] == len(actionlint.BuiltinFuncSignatures[strings.ToLower(name)])
	}
	return startsWithAny(message, parseTimeComplaints)
}

func startsWithAny(message string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(message, start) })
}
