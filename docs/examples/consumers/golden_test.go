package golden

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGolden(t *testing.T) {
	inputs, _ := filepath.Glob("golden/*.jsonnet")
	if len(inputs) == 0 {
		t.Fatal("no cases")
	}
	for _, input := range inputs {
		want, mustFail := os.ReadFile(strings.TrimSuffix(input, ".jsonnet") + ".golden")
		got, failure := exec.Command("my-jsonnet", input).Output()
		if (failure == nil) != (mustFail == nil) || string(got) != string(want) {
			t.Errorf("%s: got %q (%v), want %q", input, got, failure, want)
		}
	}
}
