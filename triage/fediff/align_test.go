package fediff

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkChanges looks 20 times, as a held step does, for a class that a redesign renames in 2,000 places.
func BenchmarkChanges(b *testing.B) {
	const files, buttons = 20, 100
	var text strings.Builder
	for file := range files {
		fmt.Fprintf(&text, "--- a/page%d.jsx\n+++ b/page%[1]d.jsx\n@@ -1,%d +1,%[2]d @@\n", file, buttons)
		for _, line := range []string{`-<button class="btn-primary" onClick={() => act(%d)}>Action %[1]d</button>`, `+<Button kind="main" onClick={() => act(%d)}>Do %[1]d</Button>`} {
			for i := range buttons {
				fmt.Fprintf(&text, line+"\n", i)
			}
		}
	}
	for b.Loop() {
		diff, err := Parse([]byte(text.String()))
		if err != nil {
			b.Fatal(err)
		}
		for range 20 {
			if changes := diff.Changes("btn-primary"); !changes[7].Brings("Do 7") {
				b.Fatalf("the eighth button has become %q", changes[7].now.text)
			}
		}
	}
}
