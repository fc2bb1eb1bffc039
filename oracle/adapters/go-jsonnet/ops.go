package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"
	"github.com/google/go-jsonnet/formatter"
	"github.com/google/go-jsonnet/linter"
)

const mainFile = "main.jsonnet"

func answerTo(asked *request) (answer reply) {
	defer func() {
		if cause := recover(); cause != nil {
			// A node's dump has addresses, which change from run to run.
			message, _, _ := strings.Cut(fmt.Sprint(cause), "{")
			answer = reply{Status: "crash", Message: message}
		}
	}()
	switch {
	case asked.Lang == "jsonnet" && asked.Op == "":
		return evaluate(asked)
	case asked.Lang == "jsonnet" && asked.Op == "format":
		return format(asked)
	case asked.Lang == "jsonnet" && asked.Op == "lint":
		return lint(asked)
	case asked.Lang == "yaml" && asked.Op == "":
		vm := newVM(asked)
		vm.ExtVar("input", asked.Input)
		answer = run(vm, "std.parseYaml(std.extVar('input'))", vm.Evaluate)
		answer.Location = ""
		return answer
	}
	return unsupported("no such language or op")
}

func unsupported(message string) reply {
	return reply{Status: "unsupported", Message: message}
}

// readOptions leaves the defaults in `into` for what the request does not set.
func readOptions(asked *request, into any) error {
	if asked.Options == nil {
		return nil
	}
	return json.Unmarshal(asked.Options, into)
}

// caseFiles finds a request's files by their exact names, and fails as the command does.
type caseFiles map[string]jsonnet.Contents

func (files caseFiles) Import(_, path string) (jsonnet.Contents, string, error) {
	contents, found := files[path]
	if !found {
		return contents, "", fmt.Errorf("couldn't open import %#v: no match locally or in the Jsonnet library paths", path)
	}
	return contents, path, nil
}

func newVM(asked *request) *jsonnet.VM {
	files := caseFiles{}
	for name, text := range asked.Files {
		files[name] = jsonnet.MakeContents(text)
	}
	for name, data := range asked.FilesBase64 {
		files[name] = jsonnet.MakeContentsRaw(data)
	}
	vm := jsonnet.MakeVM()
	vm.Importer(files)
	vm.SetTraceOut(io.Discard)
	return vm
}

func failure(vm *jsonnet.VM, stage string, err error) reply {
	message := vm.ErrorFormatter.Format(err)
	if strings.HasPrefix(message, "INTERNAL ERROR: ") {
		// Go's own stack follows the first line, with addresses and paths of this machine.
		firstLine, _, _ := strings.Cut(message, "\n")
		return reply{Status: "crash", Message: firstLine}
	}
	return reply{Status: "error", Stage: stage, Message: message, Location: innermostLocation(err)}
}

// The message has at most 20 frames, which may all be in the standard library.
func innermostLocation(err error) string {
	var failed jsonnet.RuntimeError
	if errors.As(err, &failed) {
		for _, frame := range slices.Backward(failed.StackTrace) {
			if frame.Loc.IsSet() && frame.Loc.File != nil && frame.Loc.File.DiagnosticFileName != "<std>" {
				return frame.Loc.String()
			}
		}
	}
	return ""
}

func run(vm *jsonnet.VM, code string, manifest func(ast.Node) (string, error)) reply {
	program, err := jsonnet.SnippetToAST(mainFile, code)
	if err != nil {
		return failure(vm, "parse", err)
	}
	text, err := manifest(program)
	if err != nil {
		return failure(vm, "eval", err)
	}
	return ok(text)
}

func evaluate(asked *request) reply {
	vm := newVM(asked)
	options := struct {
		ExtStr   map[string]string `json:"ext_str"`
		ExtCode  map[string]string `json:"ext_code"`
		TLAStr   map[string]string `json:"tla_str"`
		TLACode  map[string]string `json:"tla_code"`
		MaxStack int               `json:"max_stack"`
		String   bool              `json:"string"`
		Output   string            `json:"output"`
	}{MaxStack: vm.MaxStack}
	if readOptions(asked, &options) != nil || options.MaxStack < 1 {
		return unsupported("malformed options")
	}
	setEach(options.ExtStr, vm.ExtVar)
	setEach(options.ExtCode, vm.ExtCode)
	setEach(options.TLAStr, vm.TLAVar)
	setEach(options.TLACode, vm.TLACode)
	vm.MaxStack = options.MaxStack
	vm.StringOutput = options.String

	switch options.Output {
	case "":
		return run(vm, asked.Input, vm.Evaluate)
	case "stream":
		return run(vm, asked.Input, func(program ast.Node) (string, error) {
			documents, err := vm.EvaluateStream(program)
			if len(documents) == 0 {
				return "", err
			}
			return "---\n" + strings.Join(documents, "---\n") + "...\n", err
		})
	case "multi":
		return run(vm, asked.Input, func(program ast.Node) (string, error) {
			files, err := vm.EvaluateMulti(program)
			var text strings.Builder
			for _, name := range slices.Sorted(maps.Keys(files)) {
				text.WriteString(name + "\n" + files[name])
			}
			return text.String(), err
		})
	}
	return unsupported("no such output")
}

func setEach(values map[string]string, set func(name, value string)) {
	for name, value := range values {
		set(name, value)
	}
}

// A mutated case with more would only measure memory.
const maxIndent = 1000

func format(asked *request) reply {
	o := formatter.DefaultOptions()
	stringStyle, commentStyle := "s", "s"
	var given map[string]json.RawMessage
	malformed := readOptions(asked, &given) != nil
	for name, into := range map[string]any{
		"indent":                 &o.Indent,
		"max_blank_lines":        &o.MaxBlankLines,
		"string_style":           &stringStyle,
		"comment_style":          &commentStyle,
		"pretty_field_names":     &o.PrettyFieldNames,
		"pad_arrays":             &o.PadArrays,
		"pad_objects":            &o.PadObjects,
		"sort_imports":           &o.SortImports,
		"use_implicit_plus":      &o.UseImplicitPlus,
		"strip_everything":       &o.StripEverything,
		"strip_comments":         &o.StripComments,
		"strip_all_but_comments": &o.StripAllButComments,
	} {
		if value, found := given[name]; found && json.Unmarshal(value, into) != nil {
			malformed = true
		}
	}
	// The letters are in the order of the library's constants.
	o.StringStyle = formatter.StringStyle(slices.Index([]string{"d", "s", "l"}, stringStyle))
	o.CommentStyle = formatter.CommentStyle(slices.Index([]string{"h", "s", "l"}, commentStyle))
	if malformed || o.Indent < 0 || o.Indent > maxIndent || o.MaxBlankLines < 0 || o.StringStyle < 0 || o.CommentStyle < 0 {
		return unsupported("malformed options")
	}

	text, err := formatter.Format(mainFile, asked.Input, o)
	if err != nil {
		return reply{Status: "error", Stage: "parse", Message: err.Error() + "\n"}
	}
	return ok(text)
}

// The linter's report is its result, whether or not it found problems.
func lint(asked *request) reply {
	var report strings.Builder
	linter.LintSnippet(newVM(asked), &report, []linter.Snippet{{FileName: mainFile, Code: asked.Input}})
	return ok(report.String())
}
