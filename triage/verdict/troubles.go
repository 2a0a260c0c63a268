package verdict

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

type trouble struct {
	after int
	text  string
}

// troubles lists the server errors and uncaught errors of a trail that the baseline lacks, each at its first time.
func troubles(old, now *baseline.Trail) []trouble {
	if old == nil {
		old = &baseline.Trail{}
	}
	var all []trouble
	add := func(after int, text string) {
		if !slices.ContainsFunc(all, func(t trouble) bool { return baseline.Mask(t.text) == baseline.Mask(text) }) {
			all = append(all, trouble{after, text})
		}
	}
	for _, r := range now.Requests {
		if r.Status >= 500 && !slices.ContainsFunc(old.Requests, func(o *baseline.Request) bool { return sameCall(o, r) && o.Status >= 500 }) {
			add(r.After, fmt.Sprintf("%s answers %d", r, r.Status))
		}
	}
	for _, e := range now.Errors {
		known := func(o baseline.Uncaught) bool { return words.Likeness(words.Split(o.Text), words.Split(e.Text)) > 0.8 }
		if !slices.ContainsFunc(old.Errors, known) && !strings.Contains(e.Text, "ResizeObserver loop") {
			add(e.After, "the page throws "+page.Quote(e.Text))
		}
	}
	return all
}

// Trouble lists, as clauses, what has gone wrong in a test so far that did not on the baseline.
func Trouble(old, now *baseline.Trail) []string {
	var texts []string
	for _, t := range slices.Backward(troubles(old, now)) {
		texts = append(texts, t.text)
	}
	return texts
}

// ViewOf sums up a page.
func ViewOf(snapshot *page.Snapshot) baseline.View {
	view := baseline.View{Digest: snapshot.Digest()}
	for _, e := range snapshot.Elements {
		// Prose and sample code speak of errors too, so only short texts in what looks like a message count.
		if e.Is(page.Visible) && e.Own != "" && len(e.Own) < 160 && len(view.Alarms) < 5 && words.TellsOfFailure(e.Own) && inMessage(e) {
			view.Alarms = append(view.Alarms, e.Own)
		}
	}
	return view
}

var messageClass = regexp.MustCompile(`(?i)alert|toast|error|notif|notice|snack|message|flash|danger`)

func inMessage(e *page.Element) bool {
	for at := range e.Upwards() {
		if slices.Contains([]string{"alert", "status", "dialog", "alertdialog"}, at.Role) || e.Depth-at.Depth < 3 && messageClass.MatchString(at.Attrs["class"]+at.Attrs["id"]) {
			return true
		}
	}
	return false
}
