package mend

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/verdict"
	"github.com/darn-dev/darn/triage/words"
)

// track follows one attempt at a test, on the baseline or on the deployment under test.
type track struct {
	site     string // the registrable domain of the deployment
	redactor *secret.Redactor

	mu       sync.Mutex
	trail    baseline.Trail
	action   int // the index of the last action
	actedAt  time.Time
	pending  map[int]*baseline.Request
	typed    []string
	chosen   []string        // the options that it selected
	carried  map[string]bool // typed texts that were sent or shown
	password int             // the step that last entered a password, or 0
}

func newTrack(deployment string, redactor *secret.Redactor) *track {
	return &track{trail: baseline.Trail{Began: time.Now().UTC().Truncate(time.Second)}, site: baseline.Site(deployment), redactor: redactor, action: -1, pending: map[int]*baseline.Request{}, carried: map[string]bool{}}
}

var telemetry = regexp.MustCompile(`(?i)/(analytics|telemetry|collect|track|tracking|metrics|rum|sentry|beacon|envelope|csp-report|socket\.io|sockjs|__\w+)(/|$)`)

// add appends a step to the trail and returns its index.
func (t *track) add(step *probe.Step) (int, *baseline.Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	record := baseline.NewStep(step)
	if step.Method == probe.Goto {
		record.Place = baseline.Place(step.Value)
	}
	t.trail.Steps = append(t.trail.Steps, record)
	return len(t.trail.Steps) - 1, record
}

// proceed notes that a step is about to be made, on an element if it has one.
func (t *track) proceed(index int, step *probe.Step, on []*page.Element) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.trail.Steps[index].Acts {
		t.action, t.actedAt = index, time.Now()
	}
	if step.Method == "selectOption" {
		t.chosen = append(t.chosen, step.Value)
	}
	if !step.Enters() || step.Value == "" {
		return
	}
	t.typed = append(t.typed, step.Value)
	names := []string{step.Links[len(step.Links)-1].String()}
	for _, e := range on {
		names = append(names, e.Attrs["type"], e.Attrs["name"], e.Attrs["id"], e.Attrs["autocomplete"], e.Name)
		if e.Attrs["type"] == "password" {
			t.password = index
		}
	}
	if slices.ContainsFunc(names, secret.SensitiveName) {
		t.redactor.Add(step.Value)
	}
}

func (t *track) traffic(traffic probe.Traffic) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case traffic.Error != "":
		line, _, _ := strings.Cut(traffic.Error, "\n")
		t.trail.Errors = append(t.trail.Errors, baseline.Uncaught{After: t.action, Text: line[:min(len(line), 200)]})
	case traffic.Download != "":
		if t.action >= 0 {
			t.trail.Steps[t.action].Download = baseline.FileKind(traffic.Download)
		}
	case traffic.Method == "":
		if request := t.pending[traffic.ID]; request != nil {
			request.Status = traffic.Status
			delete(t.pending, traffic.ID)
		}
	case slices.Contains([]string{"document", "xhr", "fetch", "script"}, traffic.Resource):
		request := baseline.NewRequest(traffic, t.action)
		if telemetry.MatchString(request.Place) {
			return
		}
		t.pending[traffic.ID] = request
		// A write to another site may be the app's own API, but reads from one are mostly other people's widgets.
		if traffic.Resource != "script" && (baseline.Site(traffic.URL) == t.site || request.Write && ownWrite(traffic)) {
			t.trail.Requests = append(t.trail.Requests, request)
		}
		decoded, _ := url.QueryUnescape(traffic.URL + " " + traffic.Body)
		t.noteCarried(traffic.Body + decoded)
	}
}

var apiPath = regexp.MustCompile(`(?i)/(api|graphql|rest|rpc)(/|$|\?)`)

func ownWrite(traffic probe.Traffic) bool { return apiPath.MatchString(traffic.URL) }

func (t *track) noteCarried(text string) {
	for _, typed := range t.typed {
		if !t.carried[typed] && (strings.Contains(text, typed) || showsEnd(text, typed)) {
			t.carried[typed] = true
		}
	}
}

var longNumber = regexp.MustCompile(`^\d[\d -]{7,}(\d{4})$`)

// showsEnd reports whether a text has the last four digits of a long number, which is all that a page shows of a card's.
func showsEnd(text, typed string) bool {
	end := longNumber.FindStringSubmatch(typed)
	return end != nil && slices.Contains(words.Split(text), end[1])
}

// see records what the page showed at a step.
func (t *track) see(record *baseline.Step, snapshot *page.Snapshot, place string) {
	view := verdict.ViewOf(snapshot)
	t.mu.Lock()
	defer t.mu.Unlock()
	record.View, record.Place = view, place
	if slices.ContainsFunc(t.typed, func(typed string) bool { return len(typed) > 2 && !t.carried[typed] }) {
		for _, e := range snapshot.Elements {
			if len(e.Own) > 2 && e.Is(page.Visible) {
				t.noteCarried(e.Own)
			}
		}
	}
}

func (t *track) busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.pending) > 0
}

// settleLimit is how long the effect of a test's last action is waited for.
const settleLimit = 1500 * time.Millisecond

// settle lets a test's last action have its effect before the page closes. awaited says that more is due.
func (t *track) settle(ctx context.Context, awaited func() bool) {
	const moment = 70 * time.Millisecond
	unsettled := func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		since := time.Since(t.actedAt)
		sent := slices.ContainsFunc(t.trail.Requests, func(r *baseline.Request) bool { return r.Status == 0 && r.After == t.action })
		return since < moment || since < settleLimit && (sent || awaited())
	}
	for unsettled() && sleep(ctx, 20*time.Millisecond) {
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// look reads the page and what each chain matches on it, link by link. It fails while the page is changing under it.
func look(ctx context.Context, step *probe.Step, chains ...locator.Locator) ([]verdict.Sighting, error) {
	snapshot, err := step.Read(ctx, chains[len(chains)-1])
	if err != nil {
		return nil, err
	}
	var prefixes []locator.Locator
	for _, chain := range chains {
		prefixes = append(prefixes, address.Prefixes(chain)...)
	}
	ids, err := step.Match(ctx, prefixes...)
	if err != nil {
		return nil, err
	}
	place := baseline.Place(snapshot.URL)
	if probe.InFrame(chains[0]) > 0 {
		place = baseline.Place(step.URL)
	}
	sightings := make([]verdict.Sighting, len(chains))
	for i, chain := range chains {
		sightings[i] = verdict.Sighting{Page: snapshot, Place: place}
		for _, own := range ids[:len(chain)] {
			found := snapshot.ByID(own...)
			if len(found) < len(own) {
				return nil, errUnlisted
			}
			sightings[i].Matches = append(sightings[i].Matches, found)
		}
		ids = ids[len(chain):]
	}
	return sightings, nil
}

// alive asks only whether a chain matches anything, which costs far less than a look.
func alive(ctx context.Context, step *probe.Step, chain locator.Locator) bool {
	ids, err := step.Match(ctx, chain)
	return err == nil && len(ids[0]) > 0
}

// pace is the pause between looks: short at first, as most elements come at once.
func pace(waited time.Duration) time.Duration {
	return min(max(waited/6, 20*time.Millisecond), 300*time.Millisecond)
}

// tracks holds a value for each attempt of a run.
type tracks[T any] struct {
	mu   sync.Mutex
	all  map[string][]*T
	make func(probe.Test) *T
}

func (t *tracks[T]) of(test probe.Test, retry int) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.all == nil {
		t.all = map[string][]*T{}
	}
	for len(t.all[test.ID]) <= retry {
		t.all[test.ID] = append(t.all[test.ID], t.make(test))
	}
	return t.all[test.ID][retry]
}

// errUnlisted means that a locator matches something that the snapshot lacks: an element that has just come, or one
// that snapshots leave out, such as a meta tag or a part of a drawing.
var errUnlisted = errors.New("the locator matches an element that is not in the snapshot")
