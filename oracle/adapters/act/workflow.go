package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/nektos/act/pkg/model"
	"gopkg.in/yaml.v3"
	"lockstep/protocol"
)

// act has no limit of its own, and would use up the machine's memory.
const maxRuns = 100_000

var (
	errExpression = errors.New("act evaluates a matrix's expressions only as it runs a job")
	errTooMany    = errors.New("the matrix has too many runs to ask about")
)

// answerWorkflow loads a workflow and plans its jobs as the act command does, and may then expand matrices.
func answerWorkflow(asked protocol.Request) protocol.Answer {
	if len(asked.Files) > 0 {
		return protocol.Lacking("calls") // act reads them only as it runs a job.
	}
	// The command exits with this error.
	var fatal error
	model.OnDecodeNodeError = func(_ yaml.Node, _ any, err error) { fatal = err }

	jobs, err := planJobs(asked.Input)
	matrices := map[string]any{}
	for _, run := range jobs {
		if err == nil && asked.Op == "matrix" {
			matrices[run.JobID], err = expand(run.Job())
		}
	}
	switch err = errors.Join(fatal, err); {
	case errors.Is(err, errExpression):
		return protocol.Lacking("computed_matrix")
	case errors.Is(err, errTooMany):
		return protocol.Answer{"status": "limit", "message": err.Error()}
	case err != nil:
		return protocol.Rejection("parse", err.Error())
	case asked.Op == "parse":
		return protocol.Answer{"status": "ok"}
	}
	text, err := json.Marshal(matrices)
	if err != nil {
		return protocol.Unsupported(err.Error())
	}
	return protocol.Answer{"status": "ok", "text": string(text)}
}

func planJobs(input string) ([]*model.Run, error) {
	planner, err := model.NewSingleWorkflowPlanner("main.yml", strings.NewReader(input))
	if err != nil {
		return nil, err
	}
	plan, err := planner.PlanAll()
	var jobs []*model.Run
	for _, stage := range plan.Stages {
		jobs = append(jobs, stage.Runs...)
	}
	slices.SortFunc(jobs, func(a, b *model.Run) int { return strings.Compare(a.JobID, b.JobID) })
	return jobs, err
}

func expand(job *model.Job) ([]any, error) {
	if job.Strategy == nil {
		job.Strategy = &model.Strategy{}
	}
	if hasExpression(&job.Strategy.RawMatrix) {
		return nil, errExpression
	}
	count := 1.0
	for _, values := range job.Matrix() {
		count *= float64(len(values))
	}
	if count > maxRuns {
		return nil, errTooMany
	}
	runs, err := job.GetMatrixes()
	if err == nil && len(runs) > 1 {
		err = sortAsWritten(job, runs)
	}
	matrices := make([]any, len(runs))
	for i, run := range runs {
		if len(run) > 0 {
			matrices[i] = jsonValue(run)
		}
	}
	return matrices, err
}

func hasExpression(node *yaml.Node) bool {
	return strings.Contains(node.Value, "${{") || slices.ContainsFunc(node.Content, hasExpression)
}

// act multiplies the vectors in the random order of a Go map, which would hide every other difference. This
// puts their product in the file's order. The runs that `include` adds come after it, and stay there.
func sortAsWritten(job *model.Job, runs []map[string]any) error {
	vectors := job.Matrix()
	withoutInclude := model.Job{Strategy: &model.Strategy{RawMatrix: yaml.Node{Kind: yaml.MappingNode}}}
	var names []string
	for pair := range slices.Chunk(job.Strategy.RawMatrix.Content, 2) {
		name := pair[0].Value
		if name != "include" {
			withoutInclude.Strategy.RawMatrix.Content = append(withoutInclude.Strategy.RawMatrix.Content, pair...)
		}
		if name != "include" && name != "exclude" && len(vectors[name]) > 1 {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	product, err := withoutInclude.GetMatrixes()
	waiting := map[string][]map[string]any{} // by their values
	for _, run := range runs[:min(len(product), len(runs))] {
		key := ""
		for _, name := range names {
			key += fmt.Sprintf("%T%#[1]v,", run[name])
		}
		waiting[key] = append(waiting[key], run)
	}
	next := 0
	var place func(key string, names []string)
	place = func(key string, names []string) {
		if len(names) > 0 {
			for _, value := range vectors[names[0]] {
				place(key+fmt.Sprintf("%T%#[1]v,", value), names[1:])
			}
		} else if alike := waiting[key]; len(alike) > 0 {
			runs[next], waiting[key] = alike[0], alike[1:]
			next++
		}
	}
	place("", names)
	return err
}

// jsonValue gives keys and numbers that JSON lacks the form that the protocol has for them.
func jsonValue(value any) any {
	switch held := reflect.ValueOf(value); {
	case held.Kind() == reflect.Map:
		members := map[string]any{}
		for key, member := range held.Seq2() {
			members[fmt.Sprint(key.Interface())] = jsonValue(member.Interface())
		}
		return members
	case held.Kind() == reflect.Slice:
		items := make([]any, held.Len())
		for i := range items {
			items[i] = jsonValue(held.Index(i).Interface())
		}
		return items
	case value == math.Inf(1):
		return "Infinity"
	case value == math.Inf(-1):
		return "-Infinity"
	case held.CanFloat() && math.IsNaN(held.Float()):
		return "NaN"
	}
	return value
}
