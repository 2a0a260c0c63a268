package mend

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// Pass watches one run on the deployment under test.
type Pass struct {
	*fence
	mender   *Mender
	attempts tracks[attempt]
	// Replay reports whether a test has failed before in this session. Only then is an action taken away from an
	// element that the locator still finds.
	Replay func(probe.Test) bool
	// Bystander reports a test that runs only because an edit reaches it. Nothing new is mended for it.
	Bystander func(probe.Test) bool
	hold      *holdRequest
}

// attempt is one try at a test, with what darn did in it.
type attempt struct {
	*track
	test     probe.Test
	old      *baseline.Trail
	renames  []string // pairs of a generated value on the baseline and in this run
	previous *page.Snapshot
	asked    string // the place that the test last opened itself
	report   Report
	repairs  []repair
	actions  []verdict.Action // kept where there is no baseline
	keys     verdict.Keys
	visit    *verdict.Answer // to the first action on the page of the last
	reply    *verdict.Answer // to the last action, if the baseline made it too
	used     map[string]locator.Locator
}

// Report is what darn saw of one attempt.
type Report struct {
	Needed   []string // proposals without which the test would have failed, in order
	Stop     string   // the proposal at which it failed
	Missed   string   // the last list that it asked about without waiting, and did not find
	Trespass string   // why it was stopped before it left the deployment
	Withheld []string // proposals that it showed to be unsafe
	Trouble  []string
	// LoginFailed says how a password that the test entered was turned down.
	LoginFailed string
	LoggedIn    bool // it entered a password, and went green
	Baseline    bool // it has a green trail to compare with

	uses    []locator.Locator
	applied []string
}

// Pass returns a watcher for one run.
func (m *Mender) Pass(bounds Bounds) *Pass {
	never := func(probe.Test) bool { return false }
	p := &Pass{fence: &fence{Bounds: bounds}, mender: m, Replay: never, Bystander: never}
	p.attempts.make = func(test probe.Test) *attempt {
		return &attempt{track: newTrack(bounds.URL, m.Redactor), test: test, old: m.Baseline.Trail(test.Key()), used: map[string]locator.Locator{}}
	}
	return p
}

// Traffic implements probe.Watcher.
func (p *Pass) Traffic(at probe.Attempt, traffic probe.Traffic) {
	p.attempts.of(at.Test, at.Retry).traffic(traffic)
}

// Step implements probe.Watcher.
func (p *Pass) Step(ctx context.Context, at probe.Attempt, step *probe.Step) probe.Word {
	a := p.attempts.of(at.Test, at.Retry)
	switch {
	case step.Method == probe.Goto || step.Method == probe.Fetch:
		word := a.navigate(p.fence, step)
		a.with(func() {
			if step.Method == probe.Goto {
				a.asked = baseline.Place(step.Value)
			} else {
				a.keys.Seeded = true
			}
			if word.Stop != "" {
				a.report.Trespass = word.Stop
			}
		})
		return word
	case step.Method == probe.Close:
		var repaired bool
		a.with(func() { repaired = len(a.repairs) > 0 })
		if repaired {
			(&watch{Pass: p, attempt: a, step: step, oldIndex: -1}).close(ctx)
		}
		return probe.Word{}
	case step.After:
		if !p.mender.Source.Optional(step.Stack) {
			p.explain(ctx, a, step)
		}
		return probe.Word{}
	}
	w := newWatch(p, a, step)
	var word probe.Word
	switch {
	case p.hold != nil && p.hold.wants(step):
		word = w.holdOpen(ctx)
	case p.mender.optional(step):
		word = w.ask(ctx)
	default:
		word = w.run(ctx)
	}
	known, _ := p.mender.apply(step.Links, nil)
	if word.Stop != "" {
		known = w.tried
	}
	if word.Links.String() == step.Links.String() {
		word.Links = nil
	}
	a.with(func() {
		a.used[step.Site().String()+step.Links.String()] = word.Links
		a.report.uses, a.report.applied = append(a.report.uses, step.Links), append(a.report.applied, known.String())
	})
	w.noteEffects()
	a.proceed(w.index, step, w.sighting.Found())
	return word
}

func (a *attempt) with(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
}

// explain makes a proposal of a step that failed although its locator is sound.
func (p *Pass) explain(ctx context.Context, a *attempt, step *probe.Step) {
	w := &watch{Pass: p, attempt: a, step: step, oldIndex: -1}
	chain := step.Links
	a.with(func() {
		w.oldIndex = a.old.Counterpart(a.trail.Steps)
		if used := a.used[step.Site().String()+step.Links.String()]; used != nil {
			chain = used
		}
	})
	sightings, err := look(ctx, step, chain)
	if err != nil || p.hold != nil {
		return
	}
	scene := w.scene(ctx, chain, sightings[0])
	w.stopAt(p.mender.failedStep(ctx, w, scene, verdict.Explain(scene, step.Failure)), scene)
}

// Repaired reports whether an attempt went through any substituted locator.
func (p *Pass) Repaired(test probe.Test, result probe.Result) (repaired bool) {
	a := p.attempts.of(test, result.Retry)
	a.with(func() { repaired = len(a.repairs) > 0 })
	return repaired
}

// End concludes an attempt. If it went green through repairs, what they did is checked, and a repair that hides
// something is withdrawn.
func (p *Pass) End(test probe.Test, result probe.Result) Report {
	a := p.attempts.of(test, result.Retry)
	var withheld []string
	if result.Green() && p.Repaired(test, result) {
		withheld = p.checkEffects(a)
	}
	var report Report
	a.with(func() {
		a.report.Trouble, a.report.Baseline, a.report.Withheld = verdict.Trouble(a.old, &a.trail), a.old != nil, withheld
		a.previous, a.reply, a.visit, a.actions, a.keys = nil, nil, nil, nil, verdict.Keys{} // a long run would keep every page
		a.report.LoggedIn = a.password > 0 && result.Green() && !slices.ContainsFunc(a.trail.Requests, a.turnedDown)
		if !result.Green() && a.report.Stop == "" && a.password > 0 && a.trail.Steps[len(a.trail.Steps)-1].Place == a.trail.Steps[a.password].Place {
			a.noteRefusal(a.turnedDown)
		}
		report = a.report
	})
	if result.Green() {
		report.Stop = "" // the test caught the failure, or tried again
	}
	return report
}

// Touches returns the active proposals whose edits bear on any step of a test.
func (m *Mender) Touches(report Report) []string {
	var all []string
	for _, use := range report.uses {
		_, used := m.apply(use, nil)
		for _, b := range used {
			if !slices.Contains(all, b.ID) {
				all = append(all, b.ID)
			}
		}
	}
	return all
}

// Outdated reports whether a failed test would now run with other locators than it did.
func (m *Mender) Outdated(report Report) bool {
	for i, use := range report.uses {
		if chain, _ := m.apply(use, nil); chain.String() != report.applied[i] && chain.String() != use.String() {
			return true
		}
	}
	return false
}

// noteLogin records that a sign-in was turned down, for a test that is asked for its password again. Many sites say so
// with the form itself, and not with a status.
func (a *attempt) noteLogin() {
	a.noteRefusal(func(r *baseline.Request) bool {
		place := a.trail.Steps[a.password].Place
		old := a.old.Counterpart(a.trail.Steps)
		stuck := a.trail.Steps[len(a.trail.Steps)-1].Place == place && (old < 0 || a.old.Steps[old].Place != place)
		return a.turnedDown(r) || stuck && r.After >= a.password && r.Write && r.Status > 0 && signInPage.MatchString(r.Place)
	})
}

func (a *attempt) noteRefusal(refused func(*baseline.Request) bool) {
	if a.password == 0 || meansToBeRefused.MatchString(strings.Join(a.test.Titles, " ")) {
		return
	}
	if at := slices.IndexFunc(a.trail.Requests, refused); at >= 0 {
		a.report.LoginFailed = fmt.Sprintf("%s answers %d, and the test stays on the sign-in page", a.trail.Requests[at], a.trail.Requests[at].Status)
	}
}

func (a *attempt) turnedDown(r *baseline.Request) bool {
	expected := a.old != nil && slices.ContainsFunc(a.old.Requests, func(o *baseline.Request) bool { return o.Place == r.Place && o.Status == r.Status })
	return r.After >= a.password && r.Write && r.Status >= 400 && !expected && signIn.MatchString(r.Place+a.trail.Steps[a.password].Place)
}

var (
	signIn     = regexp.MustCompile(`(?i)log-?[io]n|sign[-_]?in|auth|session|token|sso`)
	signInPage = regexp.MustCompile(`(?i)log-?[io]n|sign[-_]?in`)
	// A test of the sign-in form itself says nothing about the suite's account.
	meansToBeRefused = regexp.MustCompile(`(?i)\b(wrong|invalid|incorrect|bad|unknown|locked|empty|missing|error|reject|refus|den[iy]|fail|cannot|can't)`)
)

// Ref names a test for people.
func Ref(test probe.Test) store.TestRef {
	return store.TestRef{File: test.File, Line: test.Line, Title: test.Titles[len(test.Titles)-1], TitlePath: test.Titles, Project: test.Project}
}

// mentions reports whether any of a test's locators is made or used in one of the files.
func (r Report) mentions(files []string) bool {
	return slices.ContainsFunc(r.uses, func(use locator.Locator) bool {
		return slices.ContainsFunc(use, func(link locator.Link) bool {
			return slices.ContainsFunc(link.Stack, func(site locator.Site) bool { return slices.Contains(files, site.File) })
		})
	})
}

// Defines reports whether one of the files holds the definition of any of a test's locators.
func (m *Mender) Defines(files []string, r Report) bool {
	return len(files) > 0 && (r.mentions(files) || slices.ContainsFunc(slices.Concat(r.uses...), func(link locator.Link) bool {
		_, site, err := m.Source.Definition(link)
		return err == nil && slices.Contains(files, site.File)
	}))
}
