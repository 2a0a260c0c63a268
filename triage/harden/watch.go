package harden

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/verdict"
)

// mostSearches bounds the differing uses of one link from which alternatives are drawn. Each is checked at all uses.
const mostSearches = 3

// link is a brittle link, as it was first seen.
type link struct {
	locator.Link
	site         locator.Site
	searched     []string
	alternatives []*alternative // best first
	why          string         // there is none
}

// alternative is a sturdier way to write a link, with how it has fared.
type alternative struct {
	address.Choice
	call    probe.Call
	matches int
	agreed  int             // uses at which both locators found the same elements
	users   map[string]bool // the tests of those uses
	fault   string          // why it will not do, as a clause
}

// ready lets a step go on to the moment at which its elements are those that the test means: an assertion or a wait
// once it is over, and an action just before it is made.
func (h *hardening) ready(ctx context.Context, step *probe.Step) (word probe.Word, now bool) {
	switch waits := step.Asserts() || step.Method == "waitFor" || step.Method == "waitForSelector"; {
	case waits:
		return probe.Word{Again: !step.After}, step.After
	case step.After:
		return word, false
	case !step.MayMiss():
		_, word = h.Await(ctx, step)
	}
	return word, true
}

// look tries again while the page changes under it.
func (h *hardening) look(ctx context.Context, step *probe.Step, settled func([]verdict.Sighting) bool, chains ...locator.Locator) (sightings []verdict.Sighting) {
	for try := 0; try < 3 && ctx.Err() == nil; try++ {
		time.Sleep(time.Duration(try) * 30 * time.Millisecond)
		if now, err := h.Look(ctx, step, chains...); err == nil {
			if sightings = now; settled(now) {
				break
			}
		}
	}
	return sightings
}

// gather is the first run. It finds alternatives for the brittle links that work.
func (h *hardening) gather(ctx context.Context, _ probe.Test, step *probe.Step) probe.Word {
	due := h.note(step)
	if len(due) == 0 {
		return probe.Word{}
	}
	word, now := h.ready(ctx, step)
	if !now || step.Failure != "" {
		return word
	}
	sightings := h.look(ctx, step, func([]verdict.Sighting) bool { return true }, step.Links)
	if sightings == nil || len(sightings[0].Found()) == 0 {
		return word
	}
	h.Redactor.Add(step.Secrets(ctx)...)
	for at, l := range due {
		choices, why := h.search(ctx, step, sightings[0], at)
		h.mu.Lock()
		l.searched, l.why = append(l.searched, useOf(step)), cmp.Or(l.why, why)
		for _, c := range choices {
			if !slices.ContainsFunc(l.alternatives, func(a *alternative) bool { return slices.Equal(a.Rewrite.Edits, c.Rewrite.Edits) }) {
				l.alternatives = append(l.alternatives, &alternative{Choice: c, call: step.Call, matches: len(sightings[0].Found()), users: map[string]bool{}})
			}
		}
		h.mu.Unlock()
	}
	return word
}

func useOf(step *probe.Step) string { return step.Name() + " " + step.Links.String() }

// note registers a step's brittle links, and returns by index those that are worth a search at this step.
func (h *hardening) note(step *probe.Step) map[int]*link {
	h.mu.Lock()
	defer h.mu.Unlock()
	if step.Enters() && len(step.Value) > 2 && !slices.Contains(h.typed, step.Value) {
		if h.typed = append(h.typed, step.Value); secret.SensitiveName(step.Links.String()) {
			h.Redactor.Add(step.Value)
		}
	}
	due := map[int]*link{}
	for i, made := range step.Links {
		if health.Brittleness(made) == "" {
			continue
		}
		key, site, err := h.Source.Definition(made)
		if err != nil {
			continue // Playwright made it, as all() does
		}
		if h.links[key] == nil {
			h.links[key] = &link{Link: made, site: site}
		}
		switch l := h.links[key]; {
		case i < probe.InFrame(step.Links):
			l.why = "It addresses a frame, or what lies around one."
		case len(l.searched) < mostSearches && !slices.Contains(l.searched, useOf(step)):
			due[i] = l
		}
	}
	return due
}

// search asks for a repair as if one link were broken. It asks again for locators without wording, which serve more uses.
func (h *hardening) search(ctx context.Context, step *probe.Step, seen verdict.Sighting, at int) (choices []address.Choice, why string) {
	h.mu.Lock()
	typed := slices.Clone(h.typed)
	h.mu.Unlock()
	targets, live := seen.Found(), h.Live(ctx, step, seen.Page)
	request := address.Request{
		Scene:   verdict.Scene{Call: step.Call, Chain: step.Links, Sighting: verdict.Sighting{Page: seen.Page, Matches: slices.Clone(seen.Matches)}},
		Finding: verdict.Finding{Targets: targets, Scope: seen.Matches[at]}, Source: h.Source, Prefer: h.Config.Prefer,
		// A repair may settle for a wrapper of the element. Here nothing is broken, so only the element itself will do.
		Live: func(chains ...locator.Locator) [][]*page.Element {
			found := live(chains...)
			if len(chains) == 1 && !slices.Equal(found[0], targets) {
				found[0] = nil
			}
			return found
		},
	}
	request.Matches[at] = nil
	why = "The page gives its element nothing sturdier to go by, such as a label or a test id."
	for _, worded := range []bool{true, false} {
		request.Admit = func(c address.Choice) bool {
			text := c.With.String()
			return c.From <= at && at < c.To && (worded || len(newWordings(c)) == 0) && h.Redactor.String(text) == text &&
				sturdier(c, targets, typed) && hollows(c, step.Call, targets) == ""
		}
		solved, err := address.Solve(request)
		switch {
		case err == nil:
			choices = append(choices, solved[0]...)
		case len(solved) > 0:
			why = "The change cannot be written safely: " + err.Error()
		}
	}
	return choices, why
}

// compare is the second run. At every use, each alternative has to find what the old locator finds, be that nothing.
func (h *hardening) compare(ctx context.Context, test probe.Test, step *probe.Step) probe.Word {
	chains := []locator.Locator{step.Links}
	var bearing []*alternative
	h.mu.Lock()
	for _, l := range h.links {
		for _, a := range l.alternatives {
			if chain, affected := a.Rewrite.Apply(step.Links); affected && a.fault == "" {
				chains, bearing = append(chains, chain), append(bearing, a)
			}
		}
	}
	h.mu.Unlock()
	if len(bearing) == 0 {
		return probe.Word{}
	}
	word, now := h.ready(ctx, step)
	if !now {
		return word
	}
	sightings := h.look(ctx, step, func(all []verdict.Sighting) bool {
		return !slices.ContainsFunc(all, func(s verdict.Sighting) bool { return !slices.Equal(s.Found(), all[0].Found()) })
	}, chains...)
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, a := range bearing {
		fault := "could not be compared, as the page kept changing,"
		if sightings != nil {
			if fault = "finds other elements"; slices.Equal(sightings[i+1].Found(), sightings[0].Found()) {
				fault = hollows(address.Choice{Use: step.Links, To: len(step.Links), With: chains[i+1]}, step.Call, sightings[0].Found())
			}
		}
		if fault != "" {
			a.fault = cmp.Or(a.fault, fmt.Sprintf("%s at %s", fault, step.Site()))
		} else if len(sightings[0].Found()) > 0 {
			a.agreed, a.users[test.ID] = a.agreed+1, true
		}
	}
	return word
}
