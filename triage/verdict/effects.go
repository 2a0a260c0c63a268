package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// Repair is a step that went through a substituted locator.
type Repair struct {
	Step, OldStep int // indexes into the two trails; OldStep is -1 without a baseline
	Subject       string
	Firm          bool
	Hovers        bool
	Downloads     bool
	Typed         string // the text entered, if any
	Carried       bool   // that text was later sent or shown
}

// Effect is what a repaired step did.
type Effect struct {
	Evidence   string
	Objections []Objection
}

// Effects checks a test that went green through repairs, since green alone proves little: many tests check too little
// to notice a control that was renamed and also broken. old is nil without a baseline. typed is all that the test entered.
func Effects(old, now *baseline.Trail, repairs []Repair, typed []string) []Effect {
	effects := make([]Effect, len(repairs))
	for i, r := range repairs {
		c := comparison{old: old, now: now, Repair: r, typed: typed}
		switch {
		case !now.Steps[r.Step].Acts:
		case old != nil && r.OldStep >= 0:
			c.againstBaseline()
		default:
			c.alone()
		}
		effects[i] = c.Effect
	}
	// Trouble counts against the last repair before it, which is enough to keep the test red.
	for _, t := range troubles(old, now) {
		at := len(repairs) - 1
		for at > 0 && repairs[at].Step > t.after {
			at--
		}
		switch r := repairs[at]; {
		case r.Step == t.after:
			effects[at].Objections = append(effects[at].Objections, Objection{Broken, fmt.Sprintf("after %s, %s", doing(now, r), t.text)})
		case r.Step < t.after:
			effects[at].Objections = append(effects[at].Objections, Objection{weightIf(old != nil), "later in the test " + t.text})
		case old != nil:
			effects[at].Objections = append(effects[at].Objections, Objection{Doubt, "earlier in the test " + t.text})
		}
	}
	return effects
}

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

type comparison struct {
	old, now *baseline.Trail
	typed    []string
	Repair
	Effect
}

func (c *comparison) object(weight Weight, format string, args ...any) {
	c.Objections = append(c.Objections, Objection{weight, doing(c.now, c.Repair) + " " + fmt.Sprintf(format, args...)})
}

// doing words a repaired step as the subject of a sentence.
func doing(trail *baseline.Trail, r Repair) string {
	verbs := map[string]string{"click": "clicking", "dblclick": "double-clicking", "tap": "tapping", "check": "ticking", "fill": "filling in"}
	return cmp.Or(verbs[trail.Steps[r.Step].Call], "using") + " the " + r.Subject
}

// aftermath is what followed an action, up to the next.
type aftermath struct {
	requests []*baseline.Request
	changed  bool
	place    string
	alarms   []string
}

func aftermathOf(trail *baseline.Trail, step int) aftermath {
	before := trail.Steps[step]
	a := aftermath{place: before.Place}
	for _, r := range trail.Requests {
		if r.After == step {
			a.requests = append(a.requests, r)
		}
	}
	for _, later := range trail.Steps[step+1:] {
		if later.View.Digest != 0 {
			a.changed, a.place = a.changed || later.View.Digest != before.View.Digest, later.Place
			a.alarms = append(a.alarms, words.Without(later.View.Alarms, before.View.Alarms)...)
		}
		if later.Acts {
			break
		}
	}
	return a
}

func sameCall(a, b *baseline.Request) bool {
	return a.Method == b.Method && SamePlace(a.Place, b.Place)
}

// since returns the requests from an action on. A debounced one may fall after the next action in either run.
func since(trail *baseline.Trail, step int, like *baseline.Request) []*baseline.Request {
	return slices.DeleteFunc(slices.Clone(trail.Requests), func(r *baseline.Request) bool { return r.After < step || !sameCall(r, like) })
}

// Awaited reports whether a repaired step has yet to send a write that it sent on the baseline.
func Awaited(old, now *baseline.Trail, repairs []Repair) bool {
	return old != nil && slices.ContainsFunc(repairs, func(r Repair) bool {
		return r.OldStep >= 0 && slices.ContainsFunc(aftermathOf(old, r.OldStep).requests, func(sent *baseline.Request) bool {
			return sent.Write && len(since(now, r.Step, sent)) == 0
		})
	})
}

// Checkable reports whether a step of a green trail did something that tells its control from any other: it sent a write,
// led to another page, or entered text that a write carried.
func Checkable(trail *baseline.Trail, step int, typed string) bool {
	if trail == nil || step < 0 || !trail.Steps[step].Acts {
		return false
	}
	if typed != "" {
		return slices.ContainsFunc(trail.Requests, func(r *baseline.Request) bool {
			return r.After >= step && slices.Contains(slices.Collect(maps.Values(r.Fields)), typed)
		})
	}
	after := aftermathOf(trail, step)
	return after.place != trail.Steps[step].Place || slices.ContainsFunc(after.requests, func(r *baseline.Request) bool { return r.Write || r.Page })
}

func (c *comparison) againstBaseline() {
	was, is := aftermathOf(c.old, c.OldStep), aftermathOf(c.now, c.Step)
	extra := slices.DeleteFunc(slices.Clone(is.requests), func(r *baseline.Request) bool { return !r.Write || len(since(c.old, -1, r)) > 0 })
	for _, sent := range was.requests {
		again := since(c.now, c.Step, sent)
		switch {
		case len(again) == 0 && sent.Write && len(extra) > 0:
			c.object(Doubt, "sends %s, and on the baseline it sent %s", extra[0], sent)
		case len(again) == 0 && sent.Write:
			c.object(Broken, "no longer sends %s", sent)
		case len(again) == 0 && !c.Firm && len(since(c.now, -1, sent)) == 0:
			c.object(Doubt, "no longer asks for %s", sent.Place)
		case len(again) == 0:
		case again[0].Status >= 400 && again[0].Status < 500 && sent.Status > 0 && sent.Status < 400:
			c.object(Broken, "sends %s, which now answers %d", sent, again[0].Status)
		case !slices.ContainsFunc(again, func(r *baseline.Request) bool { return c.difference(sent, r) == "" }):
			c.object(Broken, "sends %s %s", sent, c.difference(sent, again[0]))
		case sent.Write && len(since(c.now, -1, sent)) > len(since(c.old, -1, sent)) && len(again) > 1 && again[1].After == c.Step:
			c.object(Doubt, "sends %s more often than on the baseline", sent)
		case sent.Write || c.Evidence == "":
			c.Evidence = fmt.Sprintf("it sends the same %s as on the baseline", sent)
		}
	}
	if len(extra) > 0 && len(c.Objections) == 0 {
		c.object(Doubt, "also sends %s, which it did not on the baseline", extra[0])
	}
	c.followTyped()
	moved := was.place != c.old.Steps[c.OldStep].Place
	arrives := func(t *baseline.Trail, from int, place string) bool {
		return slices.ContainsFunc(t.Steps[from+1:], func(s *baseline.Step) bool { return SamePlace(s.Place, place) })
	}
	switch {
	case !SamePlace(was.place, is.place) && (!arrives(c.now, c.Step, was.place) || !arrives(c.old, c.OldStep, is.place)) && !asksFor(was.requests, is.place):
		c.object(Broken, "ends at %s, and on the baseline it ended at %s", is.place, was.place)
	case len(is.alarms) > 0 && !slices.ContainsFunc(c.old.Steps, func(s *baseline.Step) bool { return len(s.View.Alarms) > 0 }):
		c.object(Broken, "brings up %s, which the baseline did not show", page.Quote(is.alarms[0]))
	case was.changed && !is.changed && len(is.requests) == 0 && c.Typed == "" && !c.Hovers && !c.changesLater():
		c.object(Doubt, "changes nothing on the page, as it did on the baseline")
	case c.Evidence == "" && moved:
		c.Evidence = "it leads to " + is.place + ", as on the baseline"
	case c.Evidence == "" && was.changed && is.changed && (c.Firm || !Checkable(c.old, c.OldStep, c.Typed)):
		c.Evidence = "the page answers it, as on the baseline"
	}
	if !c.Firm && c.Evidence == "" && !c.Carried && len(c.Objections) == 0 {
		c.object(Thin, "has no effect by which to tell that it is the same control")
	}
}

// asksFor reports whether one of the requests loads a place, which a test may end before reaching.
func asksFor(requests []*baseline.Request, place string) bool {
	return slices.ContainsFunc(requests, func(r *baseline.Request) bool { return r.Page && SamePlace(r.Place, place) })
}

// changesLater allows for an answer that was still on its way when the next action began.
func (c *comparison) changesLater() bool {
	next := slices.IndexFunc(c.now.Steps[c.Step+1:], func(s *baseline.Step) bool { return s.Acts })
	return c.Firm && next == 0 && aftermathOf(c.now, c.Step+1).changed
}

// followTyped checks that entered text goes into the same fields of the same writes.
func (c *comparison) followTyped() {
	for _, sent := range c.old.Requests {
		for _, name := range slices.Sorted(maps.Keys(sent.Fields)) {
			if c.Typed == "" || sent.After < c.OldStep || sent.Fields[name] != c.Typed {
				continue
			}
			if !slices.ContainsFunc(since(c.now, c.Step, sent), func(r *baseline.Request) bool { return r.Fields[name] == c.Typed }) {
				c.object(Broken, "no longer reaches %s in %s", page.Quote(name), sent)
				return
			}
			c.Evidence = fmt.Sprintf("its value is sent as %s, as on the baseline", page.Quote(name))
		}
	}
}

var volatileField = regexp.MustCompile(`(^|[._\[])(id|ids|uuid|ts)($|[\[\]])|[a-z](Id|ID|At)s?\b|(?i:time|date|_at$|nonce|version|seq|duration|key)`)

// difference says how a write's fields differ from the baseline's, or returns "". New fields are no fault.
func (c *comparison) difference(old, now *baseline.Request) string {
	for _, name := range slices.Sorted(maps.Keys(old.Fields)) {
		was := old.Fields[name]
		is, present := now.Fields[name]
		entered := slices.ContainsFunc(c.typed, func(text string) bool { return text != "" && strings.Contains(is, text) })
		generated := baseline.Mask(was) == baseline.Mask(is) && len(was) > 5 || SamePlace(was, is) && len(was) >= 8
		switch {
		case !present && was != "":
			return "without " + page.Quote(name)
		case was == is || entered || generated || volatileField.MatchString(name) && is != "":
		case is != "" && (was == baseline.Withheld || is == baseline.Withheld):
		default:
			return fmt.Sprintf("with %s as %s, and on the baseline it was %s", page.Quote(name), page.Quote(is), page.Quote(was))
		}
	}
	return ""
}

// alone asks of a step without a baseline that it visibly does its job.
func (c *comparison) alone() {
	is := aftermathOf(c.now, c.Step)
	refused := slices.IndexFunc(is.requests, func(r *baseline.Request) bool { return r.Status >= 400 && r.Status < 500 && (r.Page || r.Write) })
	expectsAlarm := slices.ContainsFunc(c.now.Steps[c.Step:], func(s *baseline.Step) bool {
		return !s.Acts && slices.ContainsFunc(is.alarms, func(alarm string) bool {
			return strings.Contains(s.Locator, alarm) || slices.ContainsFunc(s.Expected, func(text string) bool { return strings.Contains(alarm, text) })
		})
	})
	switch {
	case refused >= 0 && is.requests[refused].Page:
		c.object(Broken, "leads to %s, which answers %d", is.requests[refused].Place, is.requests[refused].Status)
	case refused >= 0 && !expectsAlarm:
		c.object(Doubt, "sends %s, which answers %d", is.requests[refused], is.requests[refused].Status)
	case len(is.alarms) > 0 && !expectsAlarm:
		c.object(Doubt, "brings up %s", page.Quote(is.alarms[0]))
	case c.Carried:
		c.Evidence = "the text entered is sent on or shown"
	case len(is.requests) > 0:
		c.Evidence = "it sends " + is.requests[0].String()
	case c.Downloads:
		c.Evidence = "it starts a download"
	case is.changed:
		c.Evidence = "the page answers it"
	case c.Typed != "":
		c.object(Doubt, "enters text that is neither sent nor shown")
	case !c.Hovers:
		c.object(Doubt, "has no visible effect")
	}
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
