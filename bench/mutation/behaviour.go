package mutation

import (
	"maps"
	"slices"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

// behaviour is what a recorded action did and what it does now. Both trails end with the action, as if the test
// checked nothing after it: a test that does would turn red by itself.
type behaviour struct {
	old, now *baseline.Trail
	step     int
}

// observed reports whether the recording shows what the subject's action did. It keeps no text that was entered.
func (s *subject) observed() bool {
	return s.trail != nil && s.call.Points() && s.call.Method != "hover" && s.step+1 < len(s.trail.Steps) &&
		s.trail.Steps[s.step+1].View.Digest != 0
}

func (s *subject) shortTrail() *baseline.Trail {
	short, next := &baseline.Trail{}, s.trail.Steps[s.step+1]
	for _, step := range s.trail.Steps[:s.step+1] {
		copied := *step
		short.Steps = append(short.Steps, &copied)
	}
	short.Steps = append(short.Steps, &baseline.Step{Call: probe.Close, Place: next.Place, View: next.View})
	for _, request := range s.trail.Requests {
		if copied := *request; request.After <= s.step {
			copied.Fields = maps.Clone(request.Fields)
			short.Requests = append(short.Requests, &copied)
		}
	}
	short.Errors = slices.DeleteFunc(slices.Clone(s.trail.Errors), func(e baseline.Uncaught) bool { return e.After > s.step })
	return short
}

// behave returns the trails of a step that does on the mutated page what it always did.
func (s *subject) behave(on *page.Snapshot) *behaviour {
	b := &behaviour{old: s.shortTrail(), now: s.shortTrail(), step: s.step}
	view := verdict.ViewOf(on)
	change := view.Digest ^ b.old.Steps[s.step].View.Digest
	for _, step := range b.now.Steps {
		if step.View.Digest != 0 {
			step.View.Digest ^= change
		}
	}
	b.now.Steps[s.step].View = view
	return b
}

// sent returns the index of the first write that the action sent, or -1.
func (s *subject) sent() int {
	return slices.IndexFunc(s.trail.Requests, func(r *baseline.Request) bool { return r.After == s.step && r.Write && r.Status < 400 })
}

func deadHandler(d *draft) bool {
	if !d.observed() || d.call.Toggles() || isField(d.target) && d.target.Role != "button" ||
		d.sent() < 0 && d.trail.Steps[d.step].View.Digest == d.trail.Steps[d.step+1].View.Digest {
		return false
	}
	d.fault = func(b *behaviour) {
		acted, last := b.now.Steps[b.step], b.now.Steps[b.step+1]
		last.View, last.Place = acted.View, acted.Place
		b.now.Requests = slices.DeleteFunc(b.now.Requests, func(r *baseline.Request) bool { return r.After == b.step })
	}
	return rename(d) && d.note("it does nothing")
}

func throw(d *draft) bool {
	text := pick(d, "TypeError: Cannot read properties of undefined (reading 'id')", "ReferenceError: handleClick is not defined", "Error: Minified React error #185")
	d.fault = func(b *behaviour) { b.now.Errors = append(b.now.Errors, baseline.Uncaught{After: b.step, Text: text}) }
	return d.observed() && rename(d) && d.note("it throws")
}

func serverError(d *draft) bool {
	if !d.observed() {
		return false
	}
	at := slices.IndexFunc(d.trail.Requests, func(r *baseline.Request) bool { return r.After == d.step && r.Status < 400 })
	status := pick(d, 500, 502, 503)
	d.fault = func(b *behaviour) { b.now.Requests[at].Status = status }
	return at >= 0 && rename(d) && d.note("its request gets a %d", status)
}

func otherWrite(d *draft) bool {
	if !d.observed() || d.sent() < 0 {
		return false
	}
	at, how := d.sent(), pick(d, "goes elsewhere", "has another method", "lacks a field", "is sent twice")
	fields := slices.Sorted(maps.Keys(d.trail.Requests[at].Fields))
	d.fault = func(b *behaviour) {
		switch write := b.now.Requests[at]; how {
		case "goes elsewhere":
			write.Place += pick(d, "/archive", "/draft", "/cancel")
		case "has another method":
			write.Method = pick(d, slices.DeleteFunc([]string{"POST", "DELETE"}, func(m string) bool { return m == write.Method })...)
		case "lacks a field":
			delete(write.Fields, pick(d, fields...))
		default:
			b.now.Requests = append(b.now.Requests, write)
		}
	}
	return (len(fields) > 0 || how != "lacks a field") && rename(d) && d.note("its write %s", how)
}

// doOtherJob is what any other control would do: it changes the page, and neither sends the old requests nor leads to the old place.
func (b *behaviour) doOtherJob() {
	b.now.Requests = slices.DeleteFunc(slices.Clone(b.now.Requests), func(r *baseline.Request) bool { return r.After == b.step })
	for i, step := range b.now.Steps[b.step+1:] {
		changed := *step
		changed.Place, changed.View.Digest = b.now.Steps[b.step].Place, step.View.Digest+1
		b.now.Steps[b.step+1+i] = &changed
	}
}
