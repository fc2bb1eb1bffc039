// Package protocol is the adapter's side of Lockstep's protocol; see docs/oracles.md.
package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"unicode/utf8"
)

// Endless recursion is fatal in Go. This bound makes that death quick.
const maxStack = 64 << 20

// Hello introduces the adapter.
type Hello struct {
	Name      string
	Module    string // whose version is reported
	Languages []string
	Ops       []string // those that it answers, with "eval" for the default; nil for all
	Lacks     []string // features for the generator to leave out
}

// Request is one case. Its Context is the set-up's, unless it brought its own.
type Request struct {
	Lang    string            `json:"lang"`
	Op      string            `json:"op"`
	Input   string            `json:"input"`
	Context json.RawMessage   `json:"context"`
	Files   map[string]string `json:"files"`
}

// Answer holds a reply's members, without its id.
type Answer map[string]any

// Rejection says that the implementation refused the input at a stage, "parse" or "eval".
func Rejection(stage, message string) Answer {
	return Answer{"status": "error", "stage": stage, "message": message}
}

// Unsupported says that the implementation cannot be asked this.
func Unsupported(reason string) Answer {
	return Answer{"status": "unsupported", "message": reason}
}

// Lacking says that the case needs a feature that the hello lists under Lacks.
func Lacking(feature string) Answer {
	return Answer{"status": "unsupported", "lacks": feature}
}

// Serve answers requests until the input ends. A panic in `answer` is reported as a crash.
func Serve(hello Hello, answer func(Request) Answer) {
	debug.SetMaxStack(maxStack)
	// Replies are not buffered: those already made would be lost with a fatal error.
	out := json.NewEncoder(os.Stdout)
	send := func(line Answer) {
		if err := out.Encode(line); err != nil {
			log.Fatal(err)
		}
	}
	send(Answer{
		"protocol":  1,
		"name":      hello.Name,
		"version":   versionOf(hello.Module),
		"languages": hello.Languages,
		"ops":       hello.Ops,
		"lacks":     append([]string{}, hello.Lacks...),
		"runtime":   runtime.Version(),
	})

	context := json.RawMessage("{}")
	for in := json.NewDecoder(os.Stdin); ; {
		var line struct {
			Request
			ID          json.RawMessage   `json:"id"`
			Setup       *Request          `json:"setup"`
			InputBase64 []byte            `json:"input_base64"`
			FilesBase64 map[string][]byte `json:"files_base64"`
		}
		if err := in.Decode(&line); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if line.Setup != nil {
			if line.Setup.Context != nil {
				context = line.Setup.Context
			}
			continue
		}
		if line.Context == nil {
			line.Context = context
		}
		if line.InputBase64 != nil {
			line.Input = string(line.InputBase64)
		}
		if line.Files == nil {
			line.Files = map[string]string{}
		}
		for name, text := range line.FilesBase64 {
			line.Files[name] = string(text)
		}
		reply := guarded(answer, line.Request)
		reply["id"] = line.ID
		send(reply)
	}
}

func guarded(answer func(Request) Answer, asked Request) (reply Answer) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = Answer{"status": "crash", "message": fmt.Sprint(cause)}
		}
	}()
	if !utf8.ValidString(asked.Input) {
		return Unsupported("the input is not UTF-8 text")
	}
	return answer(asked)
}

func versionOf(module string) string {
	if build, found := debug.ReadBuildInfo(); found {
		for _, dependency := range build.Deps {
			if dependency.Path == module {
				return dependency.Version
			}
		}
	}
	return "unknown"
}
