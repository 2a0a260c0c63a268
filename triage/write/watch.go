package write

import (
	"context"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/health/routes"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/rig"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// watcher follows one run of a new spec. It keeps it on the deployment, and keeps the page on which it failed or ended.
type watcher struct {
	*rig.Rig
	file string

	mu     sync.Mutex
	page   *page.Snapshot
	failed bool
	typed  []string
	places []string        // the paths on which it made its steps
	line   int             // of the spec, at the last step
	missed locator.Locator // what the last action looked for, if it found nothing
}

func (w *watcher) step(ctx context.Context, test probe.Test, step *probe.Step) (word probe.Word) {
	if step.Method == probe.Goto || step.Method == probe.Fetch {
		return word
	}
	w.mu.Lock()
	if step.Enters() {
		w.typed = append(w.typed, step.Value)
	}
	if at := slices.IndexFunc(step.Stack, func(site locator.Site) bool { return site.File == w.file }); at >= 0 && !w.failed {
		w.line = step.Stack[at].Line
	}
	w.mu.Unlock()
	if test.File != w.file {
		return word // a setup test, whose page is not the subject
	}
	if why := w.Leaves(test, step, step.URL); why != "" {
		return probe.Word{Stop: why}
	}
	if address, err := url.Parse(step.URL); err == nil {
		w.mu.Lock()
		w.places = append(w.places, routes.PathOf(address))
		w.mu.Unlock()
	}
	switch {
	case step.Method == probe.Close:
		w.see(ctx, step, settled(ctx, step), false)
	case step.Failure != "":
		snapshot, _ := step.Read(ctx, nil) // a page that has closed leaves the last one seen
		w.see(ctx, step, snapshot, !w.Source.Optional(step.Stack))
	case step.Acts():
		var sighting verdict.Sighting
		sighting, word = w.Await(ctx, step)
		w.see(ctx, step, sighting.Page, false)
		w.mu.Lock()
		if w.missed = nil; len(sighting.Found()) == 0 {
			w.missed = step.Links
		}
		w.mu.Unlock()
		if found := sighting.Found(); len(found) > 0 && step.Method != "hover" && !step.Enters() {
			word.Stop = w.Leaves(test, step, destination(sighting.Page, found[0]))
		}
	}
	return word
}

// used reports whether the test made a step on a route. Below some base path any address would serve the home page, so
// that is known by the places of a scout that has opened it.
func (w *watcher) used(route string, home []string) bool {
	if route == "/" {
		return slices.ContainsFunc(w.places, func(place string) bool { return place == "/" || slices.Contains(home, place) })
	}
	return slices.ContainsFunc(w.places, func(place string) bool { return routes.Serves(route, place) })
}

// destination is where a link around an element leads, or "".
func destination(snapshot *page.Snapshot, e *page.Element) string {
	for at := range e.Upwards() {
		if base, err := url.Parse(snapshot.URL); err == nil && at.Tag == "a" {
			if target, err := base.Parse(at.Attrs["href"]); err == nil {
				return target.String()
			}
		}
	}
	return ""
}

// settled reads the page once it has something to show and has stood still for a moment.
func settled(ctx context.Context, step *probe.Step) (last *page.Snapshot) {
	const pause, mostLooks = 250 * time.Millisecond, 12
	for range mostLooks {
		snapshot, err := step.Read(ctx, nil)
		if err != nil {
			return last
		}
		if last != nil && last.Digest() == snapshot.Digest() && len(mend.Meaningful(snapshot)) > 1 {
			return snapshot
		}
		last = snapshot
		time.Sleep(pause)
	}
	return last
}

func (w *watcher) see(ctx context.Context, step *probe.Step, snapshot *page.Snapshot, failed bool) {
	if snapshot == nil {
		return
	}
	w.Redactor.Add(step.Secrets(ctx)...)
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.failed {
		w.page, w.failed = snapshot, failed
	}
}

// signals describe the page that was kept. Controls, headings and messages come first, as the rest may not fit.
func (w *watcher) signals() (place string, all []store.Signals) {
	elements := mend.Meaningful(w.page)
	minor := func(e *page.Element) int {
		if e.Control() || slices.Contains([]string{"heading", "alert", "status", "dialog"}, e.Role) || w.page.TestID(e) != "" {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(elements, func(a, b *page.Element) int { return minor(a) - minor(b) })
	for _, e := range elements {
		all = append(all, verdict.Signals(w.page, e))
	}
	return baseline.Place(w.page.URL), all
}
