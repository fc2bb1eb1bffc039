// Lockstep's protocol in front of go-jsonnet; see docs/oracles.md.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"unicode/utf8"

	"github.com/google/go-jsonnet"
)

// Endless recursion and runaway allocation are fatal in Go. These bounds make that death quick.
const (
	maxGoStack = 128 << 20
	maxMemory  = 3 << 30
)

// The adapter go-jsonnet-0.22 is this source too, and sets its own name when it links.
var name = "go-jsonnet"

type request struct {
	ID          json.RawMessage   `json:"id"`
	Setup       json.RawMessage   `json:"setup"`
	Lang        string            `json:"lang"`
	Op          string            `json:"op"`
	Input       string            `json:"input"`
	InputBase64 []byte            `json:"input_base64"`
	Options     json.RawMessage   `json:"options"`
	Files       map[string]string `json:"files"`
	FilesBase64 map[string][]byte `json:"files_base64"`
}

type reply struct {
	ID            json.RawMessage `json:"id"`
	Status        string          `json:"status"`
	Text          *string         `json:"text,omitempty"`
	TextBase64    []byte          `json:"text_base64,omitempty"`
	Stage         string          `json:"stage,omitempty"`
	Message       string          `json:"message,omitempty"`
	MessageBase64 []byte          `json:"message_base64,omitempty"`
	Location      string          `json:"location,omitempty"`
}

func ok(text string) reply {
	if !utf8.ValidString(text) {
		return reply{Status: "ok", TextBase64: []byte(text)}
	}
	return reply{Status: "ok", Text: &text}
}

func main() {
	debug.SetMaxStack(maxGoStack)
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(maxMemory / 3)
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: maxMemory, Max: maxMemory}); err != nil {
		log.Print("memory is not bounded: ", err)
	}

	// Replies are not buffered: those already made would be lost with a fatal error.
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	send := func(line any) {
		if err := out.Encode(line); err != nil {
			log.Fatal(err)
		}
	}
	send(map[string]any{
		"protocol":  1,
		"name":      name,
		"version":   jsonnet.Version(),
		"languages": []string{"jsonnet", "yaml"},
		"runtime":   runtime.Version() + " " + runtime.GOARCH,
	})

	in := json.NewDecoder(os.Stdin)
	for {
		var asked request
		if err := in.Decode(&asked); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if asked.Setup != nil {
			continue
		}
		if asked.InputBase64 != nil {
			asked.Input = string(asked.InputBase64)
		}
		answer := answerTo(&asked)
		answer.ID = asked.ID
		if !utf8.ValidString(answer.Message) {
			answer.Message, answer.MessageBase64 = "", []byte(answer.Message)
		}
		send(answer)
	}
}
