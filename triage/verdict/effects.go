package verdict

import (
	"cmp"
	"fmt"
	"maps"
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
	Was           string // the text of the baseline's element
	Firm          bool
	Echo          *Answer // set where only the page's answer can show that it is the same control
	Hovers        bool
	Fills         []string // the names of the field to which it gives a value, if it does
	Typed         string   // the text entered, if any
	Carried       bool     // that text was later sent or shown
}

// Run is a test that went green through repairs, beside the same test on the baseline.
type Run struct {
	Old, Now *baseline.Trail // Old is nil without a baseline
	Repairs  []Repair
	Entered  []string // all that the test typed or chose
	Keys     Keys
	Ending   Answer // to the last action
	Visit    Answer // to all that the test did on its last page
	// Cost says how much is lost by holding a repair back. It may be nil.
	Cost func(repair int) int
}

// Effect is what a repaired step did.
type Effect struct {
	Evidence   string
	Objections []Objection
}

// Effects checks each repair of a run, since green alone proves little: many tests check too little to notice a control
// that was renamed and also broken.
func (run Run) Effects() []Effect {
	effects := make([]Effect, len(run.Repairs))
	var lapses []lapse
	for i, r := range run.Repairs {
		c := comparison{Run: run, Repair: r}
		switch {
		case !run.Now.Steps[r.Step].Acts:
		case run.Old != nil && r.OldStep >= 0:
			c.againstBaseline()
		default:
			c.alone()
		}
		effects[i], lapses = c.Effect, append(lapses, c.lapses...)
	}
	for _, t := range troubles(run.Old, run.Now) {
		at := len(run.Repairs) - 1
		for at > 0 && run.Repairs[at].Step > t.after {
			at--
		}
		switch r := run.Repairs[at]; {
		case r.Step == t.after:
			effects[at].Objections = append(effects[at].Objections, Objection{Broken, fmt.Sprintf("after %s, %s", doing(run.Now, r), t.text)})
		case r.Step < t.after:
			effects[at].Objections = append(effects[at].Objections, Objection{weightIf(run.Old != nil), "later in the test " + t.text})
		case run.Old != nil:
			effects[at].Objections = append(effects[at].Objections, Objection{Doubt, "earlier in the test " + t.text})
		}
	}
	// One objection keeps the test red. More would hold back edits that other tests need.
	if !slices.ContainsFunc(effects, func(e Effect) bool { return len(e.Objections) > 0 }) {
		if lapses = slices.Concat(lapses, run.otherWrites(), run.endingLapses()); len(lapses) > 0 {
			at, objection := run.blame(slices.MaxFunc(lapses, func(a, b lapse) int { return cmp.Compare(a.Weight, b.Weight) }))
			effects[at].Objections = []Objection{objection}
		}
	}
	return effects
}

// lapse is something that went otherwise than on the baseline, and that any repair before it may have caused.
type lapse struct {
	Objection        // its text lacks a subject: "sends …"
	oldStep   int    // the action after which the baseline did it
	clue      string // words that may name the control at fault
}

// suspects returns the repaired actions that lead up to a step of the baseline, back to the write before it.
func (run Run) suspects(oldStep int) (repairs []int) {
	settled := -1
	for _, sent := range run.Old.Requests {
		if run.isDeed(sent) && sent.After < oldStep {
			settled = sent.After
		}
	}
	for i, r := range run.Repairs {
		if run.Now.Steps[r.Step].Acts && settled < r.OldStep && r.OldStep <= oldStep {
			repairs = append(repairs, i)
		}
	}
	return repairs
}

// blame picks the repair to hold back for a lapse: the one that its clue names, or else the one that is missed least.
func (run Run) blame(l lapse) (int, Objection) {
	among := run.suspects(l.oldStep)
	named := slices.DeleteFunc(slices.Clone(among), func(i int) bool {
		return words.Covers(words.Split(run.Repairs[i].Subject), words.SplitName(l.clue)) == 0
	})
	subject := func(int) string { return "the test" }
	if len(among) == 0 {
		l.Weight = Doubt // no repair can have caused it, so the PR may mean it
		for i := range run.Repairs {
			among = append(among, i)
		}
	} else {
		subject = func(i int) string {
			if run.Repairs[i].OldStep == l.oldStep {
				return doing(run.Now, run.Repairs[i])
			}
			return "after " + doing(run.Now, run.Repairs[i]) + ", the test"
		}
	}
	if len(named) > 0 {
		among = named
	}
	slices.Reverse(among)
	at := among[0]
	if run.Cost != nil {
		at = slices.MinFunc(among, func(a, b int) int { return cmp.Compare(run.Cost(a), run.Cost(b)) })
	}
	return at, Objection{l.Weight, subject(at) + " " + l.Text}
}

// Awaited reports whether the run has yet to send a write or start a download that the baseline did.
func (run Run) Awaited() bool {
	if run.Old == nil {
		return false
	}
	return slices.ContainsFunc(run.Old.Requests, func(sent *baseline.Request) bool { return run.isDeed(sent) && len(since(run.Now, -1, sent)) == 0 }) ||
		slices.ContainsFunc(run.Repairs, func(r Repair) bool {
			if r.OldStep < 0 {
				return false
			}
			unsent := func(sent *baseline.Request) bool { return sent.Write && len(since(run.Now, r.Step, sent)) == 0 }
			return slices.ContainsFunc(aftermathOf(run.Old, r.OldStep).requests, unsent) || run.Old.Steps[r.OldStep].Download != "" && run.Now.Steps[r.Step].Download == ""
		})
}

// comparison is the check of one repaired action.
type comparison struct {
	Run
	Repair
	Effect
	lapses []lapse
}

func (c *comparison) object(weight Weight, format string, args ...any) {
	c.Objections = append(c.Objections, Objection{weight, doing(c.Now, c.Repair) + " " + fmt.Sprintf(format, args...)})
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

// Checkable reports whether a step of a green trail did something that tells its control from any other: it sent a write,
// started a download, led to another page, or entered text that a write carried.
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
	return trail.Steps[step].Download != "" || after.place != trail.Steps[step].Place || slices.ContainsFunc(after.requests, func(r *baseline.Request) bool { return r.Write || r.Page })
}

func (c *comparison) againstBaseline() {
	was, is := aftermathOf(c.Old, c.OldStep), aftermathOf(c.Now, c.Step)
	extra := slices.DeleteFunc(slices.Clone(is.requests), func(r *baseline.Request) bool { return !r.Write || len(since(c.Old, -1, r)) > 0 })
	for _, sent := range was.requests {
		again := since(c.Now, c.Step, sent)
		switch differences := c.compare(sent, again); {
		case len(again) == 0 && sent.Write && len(extra) > 0:
			c.object(Doubt, "sends %s, and on the baseline it sent %s", extra[0], sent)
		case len(again) == 0 && sent.Write:
			c.object(Broken, "no longer sends %s", sent)
		case len(again) == 0 && !c.Firm && len(since(c.Now, -1, sent)) == 0:
			c.object(Doubt, "no longer asks for %s", sent.Place)
		case len(again) == 0 && sent.Page && !arrives(c.Now, c.Step, sent.Place) && len(is.requests) == 0 && was.place == is.place:
			c.object(Doubt, "no longer opens %s", sent.Place)
		case len(again) == 0 && len(is.requests) == 0 && !is.changed && !c.Hovers && c.Typed == "" && !c.changesLater():
			c.object(Doubt, "does nothing, and on the baseline it asked for %s", sent.Place)
		case len(again) == 0:
		case len(differences) > 0:
			c.lapses = append(c.lapses, differences...)
		case sent.Write && len(since(c.Now, -1, sent)) > len(since(c.Old, -1, sent)) && len(again) > 1 && again[1].After == c.Step:
			c.object(Doubt, "sends %s more often than on the baseline", sent)
		case sent.Write || c.Evidence == "":
			c.Evidence = fmt.Sprintf("it sends the same %s as on the baseline", sent)
		}
	}
	if len(extra) > 0 && len(c.Objections) == 0 {
		c.object(Doubt, "also sends %s, which it did not on the baseline", extra[0])
	}
	c.followTyped()
	moved := was.place != c.Old.Steps[c.OldStep].Place
	saved, saves := c.Old.Steps[c.OldStep].Download, c.Now.Steps[c.Step].Download
	weight, otherEntry := c.otherEntry(was.place, is.place, c.OldStep)
	switch {
	case saved != "" && !slices.ContainsFunc(c.Now.Steps[c.Step:], func(s *baseline.Step) bool { return s.Download != "" }):
		c.object(Broken, "no longer starts a download")
	case saved != "" && saves != "" && saved != saves:
		c.object(Broken, "downloads %s, and on the baseline it was %s", saves, saved)
	case moved && otherEntry:
		c.object(weight, "ends at %s, and on the baseline it ended at %s", is.place, was.place)
	case !SamePlace(was.place, is.place) && (!arrives(c.Now, c.Step, was.place) || !arrives(c.Old, c.OldStep, is.place)) && !asksFor(was.requests, is.place):
		c.object(Broken, "ends at %s, and on the baseline it ended at %s", is.place, was.place)
	case len(is.alarms) > 0 && !slices.ContainsFunc(c.Old.Steps, func(s *baseline.Step) bool { return len(s.View.Alarms) > 0 }):
		c.object(Broken, "brings up %s, which the baseline did not show", page.Quote(is.alarms[0]))
	case was.changed && !is.changed && len(is.requests) == 0 && c.Typed == "" && !c.Hovers && !c.changesLater():
		c.object(Doubt, "changes nothing on the page, as it did on the baseline")
	case c.Evidence == "" && saved != "":
		c.Evidence = "it starts a download, as on the baseline"
	case c.Evidence == "" && moved:
		c.Evidence = "it leads to " + is.place + ", as on the baseline"
	case c.Evidence == "" && c.Echo != nil:
		if news := c.Echo.echoed(); news != "" {
			c.Evidence = "it brings up " + page.Quote(news) + ", as on the baseline"
		}
	case c.Evidence == "" && was.changed && is.changed && (c.Firm || !Checkable(c.Old, c.OldStep, c.Typed)):
		c.Evidence = "the page answers it, as on the baseline"
	}
	if !c.Firm && c.Evidence == "" && !c.Carried && len(c.Objections)+len(c.lapses) == 0 {
		c.object(Thin, "has no effect by which to tell that it is the same control")
	}
}

func arrives(trail *baseline.Trail, from int, place string) bool {
	return slices.ContainsFunc(trail.Steps[from+1:], func(s *baseline.Step) bool { return SamePlace(s.Place, place) })
}

// asksFor reports whether one of the requests loads a place, which a test may end before reaching.
func asksFor(requests []*baseline.Request, place string) bool {
	return slices.ContainsFunc(requests, func(r *baseline.Request) bool { return r.Page && SamePlace(r.Place, place) })
}

// changesLater allows for an answer that was still on its way when the next action began.
func (c *comparison) changesLater() bool {
	next := slices.IndexFunc(c.Now.Steps[c.Step+1:], func(s *baseline.Step) bool { return s.Acts })
	return c.Firm && next == 0 && aftermathOf(c.Now, c.Step+1).changed
}

// followTyped checks that entered text goes into the same fields of the same writes.
func (c *comparison) followTyped() {
	for _, sent := range c.Old.Requests {
		for _, name := range slices.Sorted(maps.Keys(sent.Fields)) {
			if c.Typed == "" || sent.After < c.OldStep || sent.Fields[name] != c.Typed {
				continue
			}
			if !slices.ContainsFunc(since(c.Now, c.Step, sent), func(r *baseline.Request) bool { return r.Fields[name] == c.Typed }) {
				c.object(Broken, "no longer reaches %s in %s", page.Quote(name), sent)
				return
			}
			c.Evidence = fmt.Sprintf("its value is sent as %s, as on the baseline", page.Quote(name))
		}
	}
}

// alone asks of a step without a baseline that it visibly does its job.
func (c *comparison) alone() {
	is := aftermathOf(c.Now, c.Step)
	refused := slices.IndexFunc(is.requests, func(r *baseline.Request) bool { return r.Status >= 400 && r.Status < 500 && (r.Page || r.Write) })
	expectsAlarm := slices.ContainsFunc(c.Now.Steps[c.Step:], func(s *baseline.Step) bool {
		return !s.Acts && slices.ContainsFunc(is.alarms, func(alarm string) bool {
			return strings.Contains(s.Locator, alarm) || slices.ContainsFunc(s.Expected, func(text string) bool { return strings.Contains(alarm, text) })
		})
	})
	blank, field := c.sentBlank()
	switch {
	case blank != nil:
		c.object(Doubt, "is followed by %s with %s as %s", blank, page.Quote(field), page.Quote(blank.Fields[field]))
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
	case c.Now.Steps[c.Step].Download != "":
		c.Evidence = "it starts a download"
	case is.changed:
		c.Evidence = "the page answers it"
	case c.Typed != "":
		c.object(Doubt, "enters text that is neither sent nor shown")
	case !c.Hovers:
		c.object(Doubt, "has no visible effect")
	}
}

// sentBlank returns the next write if it has nothing for the field that the step filled in, or a missing value for any.
func (c *comparison) sentBlank() (*baseline.Request, string) {
	at := slices.IndexFunc(c.Now.Requests, func(r *baseline.Request) bool { return r.Write && r.After >= c.Step })
	if at < 0 {
		return nil, ""
	}
	sent, own := c.Now.Requests[at], words.SplitName(strings.Join(c.Fills, " "))
	names := slices.Sorted(maps.Keys(sent.Fields))
	itsOwn := func(name string) bool {
		last := words.Without(words.SplitName(name[strings.LastIndexByte(name, '.')+1:]), keyNames)
		return len(last) > 0 && words.Covers(own, last) > 0.9
	}
	filled := slices.ContainsFunc(names, func(name string) bool {
		return sent.Fields[name] != "" && (itsOwn(name) || sent.Fields[name] == c.Typed)
	})
	for _, name := range names {
		if value := sent.Fields[name]; slices.Contains([]string{"undefined", "NaN", "[object Object]"}, value) || value == "" && !filled && itsOwn(name) {
			return sent, name
		}
	}
	return nil, ""
}
