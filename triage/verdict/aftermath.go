package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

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

// nextForm returns the write that carries on what a step ticked or selected, or nil.
func nextForm(trail *baseline.Trail, step int) *baseline.Request {
	at := slices.IndexFunc(trail.Requests, func(r *baseline.Request) bool { return r.Write && r.After >= step })
	if call := (probe.Call{Method: trail.Steps[step].Call}); at < 0 || len(trail.Requests[at].Fields) == 0 || !call.Toggles() && call.Method != "selectOption" {
		return nil
	}
	return trail.Requests[at]
}

// Checkable reports whether a step of a green trail did something that tells its control from any other: it sent a write,
// started a download, led to another page, or entered a value that a write carried.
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
	return nextForm(trail, step) != nil || trail.Steps[step].Download != "" || after.place != trail.Steps[step].Place || slices.ContainsFunc(after.requests, func(r *baseline.Request) bool { return r.Write || r.Page })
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
	case c.Evidence == "" && nextForm(c.Old, c.OldStep) != nil:
		c.Evidence = fmt.Sprintf("it is followed by the same %s as on the baseline", nextForm(c.Old, c.OldStep)) // or else that is a lapse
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
