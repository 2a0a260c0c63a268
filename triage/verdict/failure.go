package verdict

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe/page"
)

// Failure explains a step that failed although its locator found the element.
type Failure struct {
	Finding
	Expected, Observed string
}

// Explain says why a step failed. detail is the call's error, or as JSON what an assertion found.
func Explain(scene Scene, detail string) Failure {
	call, subject := scene.Call, "what "+scene.Chain.String()+" finds"
	var f Failure
	var e *page.Element
	if found := scene.Found(); len(found) > 0 {
		e, subject = found[0], "the "+found[0].String()
	}
	var text string
	weight := Broken
	switch {
	case e != nil && call.Method == "selectOption" && e.Tag != "select":
		weight, text = Doubt, subject+" is now a custom dropdown, so selectOption has to become clicks"
	case call.MayMiss():
		text = subject + " is there, and the test expects it not to be"
	case e != nil && call.NeedsVisible() && !e.Is(page.Visible):
		text = subject + " is hidden"
	case e != nil && call.Acts() && e.Is(page.Disabled):
		text = subject + " is disabled"
	case e != nil && call.Points() && len(scene.Page.ByID(e.Cover)) > 0:
		text = fmt.Sprintf("%s is covered by the %s", subject, scene.Page.ByID(e.Cover)[0])
	case call.Asserts() && (len(call.Texts) > 0 || call.Number != nil):
		f.Expected, f.Observed = strings.Join(call.Expected(), ", "), observed(detail)
		if call.Number != nil {
			f.Expected = strconv.Itoa(int(*call.Number))
		}
		text = fmt.Sprintf("the result of %s is %s where the test expects %s%s", scene.Chain, page.Quote(f.Observed), map[bool]string{true: "anything but "}[call.Not], page.Quote(f.Expected))
	case call.Asserts():
		text = fmt.Sprintf("%s fails %s", subject, strings.TrimPrefix(call.Name(), "expect "))
	default:
		line, _, _ := strings.Cut(detail, "\n")
		text = fmt.Sprintf("%s failed on %s: %s", call.Name(), subject, strings.TrimSuffix(line, "."))
	}
	if weight == Broken {
		weight, _, text = scene.explainAbsence(text)
	}
	f.object(weight, "%s", text)
	f.Expected, f.Observed = cmp.Or(f.Expected, call.Name()+" on "+scene.Chain.String()), cmp.Or(f.Observed, text)
	clues := call.Expected()
	if e != nil {
		clues = append(clues, e.Wording(), e.Attrs["id"])
	}
	f.Hunk = scene.suspect(clues...)
	return f
}

func observed(detail string) string {
	var value any
	if json.Unmarshal([]byte(detail), &value) != nil || value == nil {
		return "nothing"
	}
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = page.Squash(fmt.Sprint(item))
	}
	return strings.Join(texts, ", ")
}
