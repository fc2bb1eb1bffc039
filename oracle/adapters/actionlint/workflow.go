package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	"github.com/rhysd/actionlint"
	"lockstep/protocol"
)

// Of the linter's rules, these complaints are about what the runner too checks as it loads a workflow.
var loadTimeComplaints = []string{
	// The syntax of an expression, and the names that its key may use
	"got unexpected ", "unexpected ", "scan error ", "parsing invalid ", "parser did not reach end",
	`context "`, `calling function "`,
	// Identifiers, `needs`, permissions and `uses`
	"invalid job ID ", "invalid step ID ", "step ID ", `job "`, "cyclic dependencies ",
	"specifying action ",
}

func checkWorkflow(asked protocol.Request) protocol.Answer {
	if len(asked.Files) > 0 {
		return protocol.Lacking("calls") // It reads them only from a disk.
	}
	workflow, errs := actionlint.Parse([]byte(asked.Input))
	if len(errs) > 0 {
		return protocol.Rejection("parse", errs[0].Message)
	}
	actions := actionlint.NewLocalActionsCache(nil, nil)
	permissions := actionlint.NewRulePermissions()
	rules := []actionlint.Rule{
		actionlint.NewRuleExpression(actions, actionlint.NewLocalReusableWorkflowCache(nil, "", nil)),
		actionlint.NewRuleID(), actionlint.NewRuleJobNeeds(), actionlint.NewRuleAction(actions), permissions,
	}
	visitor := actionlint.NewVisitor()
	for _, rule := range rules {
		visitor.AddPass(rule)
	}
	if err := visitor.Visit(workflow); err != nil {
		return protocol.Rejection("parse", err.Error())
	}
	// The rules visit the members of Go maps, so the first complaint is found by its place.
	var first *actionlint.Error
	misfits := misfitCounts{}
	for _, rule := range rules {
		for _, complaint := range rule.Errs() {
			counts := rule == permissions || startsWithAny(complaint.Message, loadTimeComplaints) ||
				misfits.failsToParse(complaint.Message, actionlint.Pos{Line: complaint.Line, Col: complaint.Column})
			if counts && (first == nil || complaint.Line < first.Line) {
				first = complaint
			}
		}
	}
	if first != nil {
		return protocol.Rejection("parse", first.Message)
	}
	return protocol.Answer{"status": "ok"}
}

// timeWorkflows times the parser alone on a JSON array of workflows, for `make bench`. It prints whether
// each one loads; and to stderr, the seconds of the best round.
func timeWorkflows(path string) {
	var inputs []string
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &inputs)
	}
	if err != nil {
		log.Fatal(err)
	}
	loads := make([]bool, len(inputs))
	best := math.Inf(1)
	for end := time.Now().Add(2 * time.Second); time.Now().Before(end); {
		start := time.Now()
		for i, input := range inputs {
			_, errs := actionlint.Parse([]byte(input))
			loads[i] = len(errs) == 0
		}
		best = min(best, time.Since(start).Seconds())
	}
	for _, loaded := range loads {
		fmt.Println(loaded)
	}
	fmt.Fprintln(os.Stderr, best)
}
