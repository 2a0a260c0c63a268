package fediff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-dev/darn/triage/fediff"
)

func TestALineOfAWrappedTagChangesThatTag(t *testing.T) {
	for _, c := range []struct {
		name, lines string // apart by |
		supported   bool
	}{
		{"one attribute goes", ` <button|-  id="old"|   className="wide"| >|   Share| </button>`, true},
		{"the tag before it goes", ` <button|-  id="old"|-  className="wide"|->|-  Print|-</button>|-<button|   className="wide"| >|   Share| </button>`, false},
		{"an entry of a list goes", ` <Menu|   items={[|-    { id: "old" },|     { id: "share", label: "Share" },|   ]}| />`, false},
	} {
		lines := strings.Count(c.lines, "|") + 1
		text := fmt.Sprintf("--- a/App.jsx\n+++ b/App.jsx\n@@ -1,%d +1,%d @@\n%s\n", lines, lines-strings.Count(c.lines, "|-"), strings.ReplaceAll(c.lines, "|", "\n"))
		diff, err := fediff.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if strength, _ := diff.Changes("old")[0].Support([]string{"Share", "wide"}); strength > 0 != c.supported {
			t.Errorf("%s: the support for the button Share is %d", c.name, strength)
		}
	}
}
