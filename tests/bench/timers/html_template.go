// usage: time-html-template TEMPLATE DATA
// A timer (see timer.h) for Go's html/template. Only rendering is timed.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"log"
	"os"
	"time"
)

// Structs are faster for html/template than the maps that untyped JSON would give.
type table struct {
	Title string
	Rows  []struct {
		ID, Count         int
		Name, Email, Note string
		Active            bool
	}
}

func require(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	page := template.Must(template.ParseFiles(os.Args[1]))
	text, err := os.ReadFile(os.Args[2])
	require(err)
	var data table
	require(json.Unmarshal(text, &data))

	var html bytes.Buffer
	best := time.Hour
	for end := time.Now().Add(time.Second); time.Now().Before(end); {
		html.Reset()
		start := time.Now()
		require(page.Execute(&html, &data))
		best = min(best, time.Since(start))
	}
	fmt.Print(html.String())
	fmt.Fprintln(os.Stderr, best.Seconds())
}
