package flows

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/health"
)

// maxBoxes keeps a diagram readable, and well within Mermaid's limits of size. The list beside it has every step.
const maxBoxes = 40

func diagram(title string, steps []health.Step) string {
	var out strings.Builder
	fmt.Fprintf(&out, "flowchart TD\n  s0([%s])\n", label("Test “"+title+"”"))
	for i, step := range steps {
		shape, arrow := "[%s]", "-->"
		switch {
		case i == maxBoxes:
			fmt.Fprintf(&out, "  s%d --> more[%s]\n", i, label("And "+plain.Count(len(steps)-i, "more step")))
			return out.String()
		case step.Kind == health.Verify, step.Kind == health.Wait && len(step.Paths) == 0:
			shape = "{{%s}}"
		case step.Kind == health.Visit || step.Kind == health.Wait || step.Kind == health.Reload:
			shape = "(%s)"
		}
		if step.Conditional {
			arrow = "-.->"
		}
		fmt.Fprintf(&out, "  s%d %s s%d"+shape+"\n", i, arrow, i+1, label(step.Sentence))
	}
	return out.String()
}

// label quotes text for Mermaid. Whatever could mean something to it, to Markdown or to HTML becomes an entity.
func label(text string) string {
	var out strings.Builder
	text = plain.Clip(plain.Line(text), 160)
	for i, r := range text {
		// Mermaid finds "direction TB" anywhere in a line, even between quotes.
		harmless := r > unicode.MaxASCII && !strings.ContainsRune("ﬂ°¶", r) || unicode.IsLetter(r) && r <= unicode.MaxASCII || unicode.IsDigit(r) || strings.ContainsRune(" ,./-'?!", r)
		if harmless && (r != ' ' || !strings.HasSuffix(text[:i], "direction")) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
