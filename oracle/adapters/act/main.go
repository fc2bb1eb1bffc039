// Lockstep's protocol in front of nektos/act's expression interpreter and workflow model; see docs/third-party.md.
package main

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/nektos/act/pkg/exprparser"
	"github.com/nektos/act/pkg/model"
	"lockstep/protocol"
)

// Most requests have the context of the one before.
var latest struct {
	context     json.RawMessage
	environment *exprparser.EvaluationEnvironment
}

func main() {
	protocol.Serve(protocol.Hello{
		Name:      "act",
		Module:    "github.com/nektos/act",
		Languages: []string{"expr", "fromjson", "workflow"},
		Ops:       []string{"expr:eval", "fromjson:eval", "workflow:parse", "workflow:matrix"},
		Lacks:     []string{"case", "calls", "computed_matrix", "bad_utf8"},
	}, answer)
}

func answer(asked protocol.Request) protocol.Answer {
	switch {
	case asked.Lang == "workflow" && (asked.Op == "parse" || asked.Op == "matrix"):
		return answerWorkflow(asked)
	case asked.Lang == "fromjson" && asked.Op == "":
		return describe(apply("fromJSON(inputs.value)", asked.Input))
	case asked.Lang == "expr" && asked.Op == "":
		environment, err := environmentOf(asked.Context)
		if err != nil {
			return protocol.Unsupported("the context does not fit act's types: " + err.Error())
		}
		return describe(evaluate(environment, asked.Input))
	}
	return protocol.Unsupported("no such language or op")
}

func environmentOf(context json.RawMessage) (*exprparser.EvaluationEnvironment, error) {
	if !bytes.Equal(context, latest.context) {
		environment := &exprparser.EvaluationEnvironment{
			Job:       &model.JobContext{Status: "success"},
			HashFiles: func([]reflect.Value) (any, error) { return "", nil },
		}
		if err := json.Unmarshal(context, environment); err != nil {
			return nil, err
		}
		latest.context, latest.environment = context, environment
	}
	return latest.environment, nil
}

func evaluate(environment *exprparser.EvaluationEnvironment, source string) (any, error) {
	interpreter := exprparser.NewInterpeter(environment, exprparser.Config{Context: "step"})
	return interpreter.Evaluate(source, exprparser.DefaultStatusCheckNone)
}

// apply evaluates `source` with `value` as inputs.value.
func apply(source string, value any) (any, error) {
	return evaluate(&exprparser.EvaluationEnvironment{Inputs: map[string]any{"value": value}}, source)
}

// The string form and the JSON are act's own. A value that its toJSON refuses has no `json`.
func describe(value any, err error) protocol.Answer {
	var text any
	if err == nil {
		text, err = apply("format('{0}', inputs.value)", value)
	}
	switch {
	case err == nil:
		answer := protocol.Answer{"status": "ok", "kind": kindOf(value), "text": text}
		if asJSON, err := apply("toJSON(inputs.value)", value); err == nil {
			answer["json"] = asJSON
		}
		return answer
	case strings.HasPrefix(err.Error(), "Failed to parse"):
		return protocol.Rejection("parse", err.Error())
	}
	return protocol.Rejection("eval", err.Error())
}

func kindOf(value any) string {
	switch reflect.ValueOf(value).Kind() {
	case reflect.Invalid:
		return "Null"
	case reflect.Bool:
		return "Boolean"
	case reflect.Int, reflect.Float64:
		return "Number"
	case reflect.String:
		return "String"
	case reflect.Slice:
		return "Array"
	}
	return "Object"
}
