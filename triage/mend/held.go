package mend

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// holdRequest names the steps at which a pass looks around. The results of such a pass mean nothing.
type holdRequest struct {
	proposals []store.Proposal
	redact    func(string) string
	// visit reports whether the test goes on afterwards.
	visit func(context.Context, *Held) (goOn bool)
}

// HoldAt makes the pass stop for good at a proposal's step, and hand over the page, which answers for as long as it is wanted.
func (p *Pass) HoldAt(wanted context.Context, proposal store.Proposal) <-chan *Held {
	held := make(chan *Held, 1)
	p.hold = &holdRequest{[]store.Proposal{proposal}, p.mender.Redactor.String, func(ctx context.Context, h *Held) bool {
		h.gone = func() bool { return wanted.Err() != nil || ctx.Err() != nil }
		select {
		case held <- h:
			<-ctx.Done()
		default:
		}
		return false
	}}
	return held
}

func (h *holdRequest) at(step *probe.Step) int {
	return slices.IndexFunc(h.proposals, func(p store.Proposal) bool {
		return step.Site() == p.StepAt && baseline.Mask(h.redact(step.Links.String())) == baseline.Mask(p.Locator)
	})
}

func (h *holdRequest) wants(step *probe.Step) bool { return h.at(step) >= 0 }

func (w *watch) holdOpen(ctx context.Context) probe.Word {
	for time.Since(w.began) < w.usual()+stillForChanged || w.busy() && time.Since(w.began) < w.usual()+restless {
		if !sleep(ctx, stillForSame) {
			break
		}
	}
	id := w.hold.proposals[w.hold.at(w.step)].ID
	w.mender.mu.Lock()
	own := w.mender.find(id)
	w.mender.mu.Unlock()
	chain, _ := w.mender.apply(w.step.Links, own)
	if w.hold.visit(ctx, &Held{watch: w, id: id, chain: chain, gone: func() bool { return false }}) {
		return w.run(ctx)
	}
	return probe.Word{Stop: "the page was held for a person"}
}

// Held is a page that stays open at a step.
type Held struct {
	*watch
	id      string // the proposal's
	chain   locator.Locator
	gone    func() bool
	looking sync.Mutex
}

var errLetGo = errors.New("the page was let go, for other work on the suite; go back, and hold it again")

// Element is an element of a held page.
type Element struct {
	ID      int
	Depth   int
	Signals store.Signals
}

func (h *Held) sceneNow(ctx context.Context, frame locator.Locator) (verdict.Scene, error) {
	h.looking.Lock()
	defer h.looking.Unlock()
	if h.gone() {
		return verdict.Scene{}, errLetGo
	}
	sightings, err := look(ctx, h.step, frame)
	if err != nil {
		return verdict.Scene{}, err
	}
	return h.scene(ctx, frame, sightings[0]), nil
}

func (h *Held) list(snapshot *page.Snapshot, elements []*page.Element) []Element {
	all := make([]Element, len(elements))
	var open []*page.Element
	for i, e := range elements {
		for len(open) > 0 && !open[len(open)-1].Holds(e) {
			open = open[:len(open)-1]
		}
		all[i], open = Element{e.ID, len(open), h.mender.signals(snapshot, e)}, append(open, e)
	}
	return all
}

// Elements lists the page's meaningful elements in document order.
func (h *Held) Elements(ctx context.Context) ([]Element, error) {
	scene, err := h.sceneNow(ctx, h.chain)
	if err != nil {
		return nil, err
	}
	return h.list(scene.Page, Meaningful(scene.Page)), nil
}

// Try parses text as a locator, never running it, and returns what it matches.
func (h *Held) Try(ctx context.Context, text string) ([]Element, error) {
	chain, err := source.ParseLocator(text)
	if err != nil {
		return nil, err
	}
	scene, err := h.sceneNow(ctx, chain)
	if err != nil {
		return nil, err
	}
	return h.list(scene.Page, scene.Found()), nil
}

// Best returns the best locator for an element, as source. It keeps the chain's sound links where it can.
func (h *Held) Best(ctx context.Context, element int) (string, error) {
	scene, err := h.sceneNow(ctx, h.chain)
	if err != nil {
		return "", err
	}
	found := scene.Page.ByID(element)
	if len(found) == 0 {
		return "", errors.New("that element has left the page")
	}
	scene.Before = nil
	request := h.request(ctx, scene, verdict.Finding{Targets: found}, nil)
	request.Admit = nil
	if links, err := address.Solve(request); err == nil {
		return links[len(links)-1][0].Chain().String(), nil
	}
	if chain := address.Best(request, found[0]); chain != nil {
		return chain.String(), nil
	}
	return "", errors.New("no stable locator finds exactly that element")
}

// weigh makes a candidate of a locator, by what it matches on the page now.
func (h *Held) weigh(ctx context.Context, text string, by store.Source) (store.Candidate, error) {
	scene, err := h.sceneNow(ctx, h.chain)
	if err != nil {
		return store.Candidate{}, err
	}
	return h.mender.offer(text, by, &answer{scene: scene, findings: verdict.Judge(scene)}, h.live(ctx, scene.Page))
}

// Propose adds text as a person's candidate to the proposal, and returns its index.
func (h *Held) Propose(ctx context.Context, text, author string) (index int, err error) {
	c, err := h.weigh(ctx, text, store.FromPerson)
	if err != nil {
		return 0, err
	}
	if len(c.Edits) == 0 {
		return 0, errors.New(c.Objections[0])
	}
	c.Evidence = append(c.Evidence, "proposed by "+author)
	err = h.mender.Update(h.id, func(p *store.Proposal) error {
		if index = indexOf(p.Candidates, c.Locator); index < 0 {
			index, p.Candidates = len(p.Candidates), append(slices.Clip(p.Candidates), c)
		}
		return nil
	})
	return index, err
}
