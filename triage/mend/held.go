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

type holdRequest struct {
	proposal store.Proposal
	held     chan *Held
	redact   func(string) string
}

// HoldAt makes the pass stop for good at a proposal's step, and hand over the page. The run's result means nothing.
func (p *Pass) HoldAt(proposal store.Proposal) <-chan *Held {
	p.hold = &holdRequest{proposal, make(chan *Held, 1), p.mender.Redactor.String}
	return p.hold.held
}

func (h *holdRequest) wants(step *probe.Step) bool {
	return step.Site() == h.proposal.StepAt && baseline.Mask(h.redact(step.Links.String())) == baseline.Mask(h.proposal.Locator)
}

func (w *watch) holdOpen(ctx context.Context) probe.Word {
	for time.Since(w.began) < w.usual()+stillForChanged || w.busy() && time.Since(w.began) < w.usual()+restless {
		if !sleep(ctx, stillForSame) {
			break
		}
	}
	w.mender.mu.Lock()
	own := w.mender.find(w.hold.proposal.ID)
	w.mender.mu.Unlock()
	chain, _ := w.mender.apply(w.step.Links, own)
	select {
	case w.hold.held <- &Held{watch: w, chain: chain}:
		<-ctx.Done()
	default:
	}
	return probe.Word{Stop: "the page was held for a person"}
}

// Held is a page that stays open at a step.
type Held struct {
	*watch
	chain   locator.Locator
	looking sync.Mutex
}

// Element is an element of a held page.
type Element struct {
	ID      int
	Depth   int
	Signals store.Signals
}

func (h *Held) sceneNow(ctx context.Context, frame locator.Locator) (verdict.Scene, error) {
	h.looking.Lock()
	defer h.looking.Unlock()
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

// Propose adds text as a person's candidate to the proposal, and returns its index.
func (h *Held) Propose(ctx context.Context, text, author string) (index int, err error) {
	scene, err := h.sceneNow(ctx, h.chain)
	if err != nil {
		return 0, err
	}
	c, err := h.mender.offer(text, store.FromPerson, &answer{scene: scene, findings: verdict.Judge(scene)}, h.live(ctx, scene.Page))
	if err != nil {
		return 0, err
	}
	if len(c.Edits) == 0 {
		return 0, errors.New(c.Objections[0])
	}
	c.Evidence = append(c.Evidence, "proposed by "+author)
	err = h.mender.Update(h.hold.proposal.ID, func(p *store.Proposal) error {
		if index = slices.IndexFunc(p.Candidates, func(other store.Candidate) bool { return other.Locator == c.Locator }); index < 0 {
			index, p.Candidates = len(p.Candidates), append(slices.Clip(p.Candidates), c)
		}
		return nil
	})
	return index, err
}
