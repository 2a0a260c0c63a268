package mend

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// answer is the verdict on one look at a page, with the locators for its leading candidate.
type answer struct {
	scene    verdict.Scene
	findings []verdict.Finding
	lead     int                // the first finding that has a candidate
	links    [][]address.Choice // for each broken link of the chain
	revises  *Break             // the earlier decision that these replace
	// unwritable means that it is rot, and that only a person can make the edit.
	unwritable bool
	spent      bool // it is no good, and the page has not changed since
}

func (a *answer) finding() verdict.Finding { return a.findings[0] }

func (a *answer) acceptable() bool {
	return a.finding().Verdict() == store.Rot && len(a.links) > 0 && a.links[0][0].Rewrite != nil
}

// inquire judges a look. Locators cost questions to the page, so they are written only when wanted.
func (w *watch) inquire(ctx context.Context, sighting verdict.Sighting, used []*Break, locators bool) *answer {
	scene := w.scene(ctx, w.tried, sighting)
	findings := verdict.Judge(scene)
	if len(used) > 0 && scene.Before == nil {
		// Without a baseline the intent is in the links as they were written. An edit may also have made a scope too narrow.
		broken := scene.Chain[scene.BrokenLink()]
		edited := !slices.ContainsFunc(w.step.Links, func(l locator.Link) bool { return l.String() == broken.String() })
		if edited || findings[0].Verdict() != store.Rot {
			written := w.sceneWithout(ctx, scene, used[len(used)-1])
			if anew := verdict.Judge(written); edited || anew[0].Verdict() == store.Rot {
				scene, findings = written, anew
			}
		}
	}
	if !locators || findings[0].Verdict() != store.Rot && w.waited < w.patience() && len(scene.Found()) < 2 {
		return &answer{scene: scene, findings: findings}
	}
	return w.solve(ctx, scene, findings, used)
}

func (w *watch) sceneWithout(ctx context.Context, scene verdict.Scene, b *Break) verdict.Scene {
	scene.Chain, _ = w.mender.apply(w.step.Links, b)
	scene.Matches = w.live(ctx, scene.Page)(address.Prefixes(scene.Chain)...)
	return scene
}

// solve writes locators for the leading candidate. A link that has been edited before is chosen afresh, from the link
// as it was written, so that it serves this use as well as the earlier ones.
func (w *watch) solve(ctx context.Context, scene verdict.Scene, findings []verdict.Finding, used []*Break) *answer {
	a := &answer{scene: scene, findings: findings}
	if a.lead = slices.IndexFunc(findings, func(f verdict.Finding) bool { return len(f.Targets) > 0 }); a.lead < 0 {
		return a
	}
	var why error
	for _, revised := range append([]*Break{nil}, used...) {
		if revised != nil {
			scene = w.sceneWithout(ctx, scene, revised)
		}
		links, err := address.Solve(w.request(ctx, scene, findings[a.lead], revised))
		if why == nil || err == nil {
			a.scene, a.links, a.revises, why = scene, links, revised, err
		}
		if err == nil {
			break
		}
	}
	f := &a.findings[a.lead]
	switch {
	case why != nil:
		a.unwritable = f.Verdict() == store.Rot
		f.Doubt("darn cannot write the change: " + strings.TrimSuffix(why.Error(), "."))
	case a.revises != nil && a.revises.attempts >= w.mender.Attempts:
		f.Doubt("the same locator has been chosen afresh too often, for uses that disagree")
	case w.mender.Refused != nil && slices.ContainsFunc(a.links, func(c []address.Choice) bool { return slices.ContainsFunc(c[0].Rewrite.Edits, w.mender.Refused) }):
		f.Doubt("a person has rejected or reverted this edit before")
	}
	return a
}

func (w *watch) request(ctx context.Context, scene verdict.Scene, f verdict.Finding, revised *Break) address.Request {
	m := w.mender
	return address.Request{
		Scene: scene, Finding: f, Source: m.Source, Prefer: m.Prefer, KeepKind: m.KeepKind, Live: w.live(ctx, scene.Page),
		Admit: func(c address.Choice) bool {
			text := c.With.String()
			return (m.Redactor.String(text) == text || m.Redactor.String(c.Use.String()) != c.Use.String()) && m.admits(c, revised)
		},
	}
}

// admits reports whether an edit is the only one of its definition, and keeps the uses seen so far working.
func (m *Mender) admits(c address.Choice, revised *Break) bool {
	var samples []sample
	m.mu.Lock()
	clash := slices.ContainsFunc(m.breaks, func(b *Break) bool { return b != revised && b.active() && b.rewrite.Key == c.Rewrite.Key })
	if stack := c.Use[c.From].Stack; len(stack) > 0 {
		samples = m.samples[stack[0]]
	}
	m.mu.Unlock()
	return !clash && !slices.ContainsFunc(samples, func(s sample) bool { return !m.keeps(c.Rewrite, revised, s) })
}

func (m *Mender) keeps(rewrite *source.Rewrite, revised *Break, s sample) bool {
	chain, _ := m.apply(s.use, revised)
	chain, affected := rewrite.Apply(chain)
	if !affected {
		return true
	}
	found, known := s.page.Find(chain)
	return !known || slices.EqualFunc(found, s.found, match.NewUnits(s.page).Together)
}

var variableName = regexp.MustCompile(`([A-Za-z_]\w*)\s*(?:\([^()]*\))?\s*(?::\s*Locator\s*)?[=:{]`)

// variable returns the name that the source gives a link, such as saveButton, or "".
func (m *Mender) variable(link locator.Link) string {
	_, site, err := m.Source.Definition(link)
	if err != nil {
		return ""
	}
	text, _ := os.ReadFile(filepath.Join(m.Dir, site.File))
	lines := strings.Split(string(text), "\n")
	if site.Line < 1 || site.Line > len(lines) {
		return ""
	}
	line := lines[site.Line-1]
	if site.Line > 1 && strings.HasPrefix(strings.TrimSpace(line), "return ") {
		line = lines[site.Line-2]
	}
	line, _, _ = strings.Cut(line, "'")
	line, _, _ = strings.Cut(line, ".getBy")
	line, _, _ = strings.Cut(line, ".locator(")
	if found := variableName.FindStringSubmatch(line); found != nil {
		return found[1]
	}
	return ""
}

// mendFrame handles a chain whose frame is not found. The evidence for an iframe is that the rest of the chain
// resolves in it, and in no other. It reports whether an edit has come into force.
func (w *watch) mendFrame(ctx context.Context, chain locator.Locator) bool {
	at := probe.InFrame(chain) - 1
	outer := slices.Clone(chain[:at])
	if chain[at].Method == locator.FrameLocator {
		outer = append(outer, chain[at])
		outer[at].Method = locator.CSS
	}
	early := w.onBaseline() != nil && w.waited > w.usual()+stillForChanged && !w.busy()
	sightings, err := look(ctx, w.step, outer)
	if err != nil || len(sightings[0].Found()) > 0 || !early && w.waited < w.patience() {
		return false
	}
	snapshot, link := sightings[0].Page, len(outer)-1
	var a *answer
	for _, e := range snapshot.Elements {
		for _, selector := range address.Selectors(snapshot, e, "iframe") {
			with := locator.Locator{locator.By(chain[link].Method, selector)}
			c := address.Choice{Use: chain, From: link, To: link + 1, With: with}
			if found, _ := snapshot.Find(locator.Locator{locator.Select(selector)}); len(found) != 1 || !alive(ctx, w.step, c.Chain()) {
				continue
			}
			if c.Rewrite, err = w.mender.Source.Plan(chain, link, link+1, with); err != nil || a != nil {
				return false
			}
			scene := w.scene(ctx, outer, sightings[0])
			a = &answer{scene: scene, links: [][]address.Choice{{c}}, findings: []verdict.Finding{verdict.Frame(scene, []*page.Element{e})}}
			break
		}
	}
	if a == nil {
		return false
	}
	w.mender.propose(ctx, w, a)
	changed, _ := w.mender.apply(w.step.Links, nil)
	return changed.String() != chain.String()
}
