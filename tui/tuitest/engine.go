// Package tuitest helps to test the console: an engine with no browser behind it, and a terminal to type into.
package tuitest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

// Engine keeps a state, applies decisions to it, and records what else it was asked to do.
type Engine struct {
	mu          sync.Mutex
	state       triage.State
	history     [][]store.Proposal
	subscribers map[*func(triage.Event)]bool
	calls       []string
	texts       triage.Publication
	failure     error
}

// NewEngine starts from a state and the texts to publish.
func NewEngine(state triage.State, texts triage.Publication) *Engine {
	return &Engine{state: state, texts: texts, subscribers: map[*func(triage.Event)]bool{}}
}

// Change edits the state and tells the subscribers.
func (e *Engine) Change(edit func(*triage.State)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.state.Proposals = slices.Clone(e.state.Proposals)
	edit(&e.state)
	for notify := range e.subscribers {
		(*notify)(triage.Event{})
	}
}

// FailNext makes the next recorded call fail.
func (e *Engine) FailNext(err error) { e.Change(func(*triage.State) { e.failure = err }) }

func (e *Engine) record(format string, args ...any) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err, e.failure = e.failure, nil; err == nil {
		e.calls = append(e.calls, fmt.Sprintf(format, args...))
	}
	return err
}

// Calls lists what has been asked of the engine.
func (e *Engine) Calls() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.calls)
}

// State implements tui.Engine.
func (e *Engine) State() triage.State {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state
}

// Subscribe implements tui.Engine.
func (e *Engine) Subscribe(notify func(triage.Event)) func() {
	e.Change(func(*triage.State) { e.subscribers[&notify] = true })
	return func() { e.Change(func(*triage.State) { delete(e.subscribers, &notify) }) }
}

// Decide implements tui.Engine. What is accepted counts as proved at once.
func (e *Engine) Decide(d triage.Decision) error {
	which := strings.Join(d.Proposals, ",")
	if d.Candidate != nil {
		which += fmt.Sprintf("#%d", *d.Candidate)
	}
	if err := e.record("%s %s by %s", d.Status, which, d.Author); err != nil {
		return err
	}
	e.Change(func(state *triage.State) {
		e.history, state.CanUndo = append(e.history, slices.Clone(state.Proposals)), append(slices.Clip(state.CanUndo), d.Author)
		for i := range state.Proposals {
			if p := &state.Proposals[i]; slices.Contains(d.Proposals, p.ID) {
				p.Status, p.Author = d.Status, d.Author
				if d.Candidate != nil {
					p.Chosen = *d.Candidate
				}
				if d.Status == store.Accepted {
					p.Proof = store.Proved
				}
			}
		}
	})
	return nil
}

// Undo implements tui.Engine.
func (e *Engine) Undo(author string) error {
	e.Change(func(state *triage.State) {
		last := len(e.history) - 1
		state.Proposals, e.history, state.CanUndo = e.history[last], e.history[:last], state.CanUndo[:last]
	})
	return e.record("undo by %s", author)
}

// Trace implements tui.Host.
func (e *Engine) Trace(ctx context.Context, id string, serving func(string)) error {
	if err := e.record("trace %s", id); err != nil {
		return err
	}
	serving("http://127.0.0.1:9323")
	<-ctx.Done()
	return e.record("close trace")
}

// RerunHeaded implements tui.Host.
func (e *Engine) RerunHeaded(_ context.Context, id string) (string, error) {
	return "", e.record("headed %s", id)
}

// Editing implements tui.Host.
func (e *Engine) Editing(files ...string) (done func() (bool, error), err error) {
	return func() (bool, error) { return true, e.record("edited") }, e.record("editing %s", strings.Join(files, ","))
}

// Draft implements tui.Host.
func (e *Engine) Draft(context.Context) (triage.Publication, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.texts, nil
}

// SaveDraft implements tui.Host.
func (e *Engine) SaveDraft(texts triage.Publication) error {
	e.Change(func(*triage.State) { e.texts = texts })
	return e.record("save %q %q", texts.Title, texts.Body)
}

// Publish implements tui.Host.
func (e *Engine) Publish(_ context.Context, texts triage.Publication) (triage.Links, error) {
	if err := e.record("publish %q", texts.Title); err != nil {
		return triage.Links{}, err
	}
	links := triage.Links{PullRequest: "https://github.example/acme/e2e/pull/7", Comment: "https://github.example/acme/shop/pull/123#issuecomment-1"}
	e.Change(func(state *triage.State) { state.Phase, state.Links = triage.Published, links })
	return links, nil
}

// Hold implements tui.Engine. The page holds the elements of all candidates.
func (e *Engine) Hold(_ context.Context, id string) (triage.HeldPage, error) {
	held := &page{engine: e, id: id, elements: []triage.LiveElement{{Signals: store.Signals{Role: "main"}}}}
	for _, p := range e.State().Proposals {
		for _, candidate := range p.Candidates {
			held.elements = append(held.elements, triage.LiveElement{ID: len(held.elements), Depth: 1, Signals: candidate.Signals})
		}
	}
	return held, e.record("hold %s", id)
}

// page knows one form of locator, getByRole('role').
type page struct {
	engine   *Engine
	id       string
	elements []triage.LiveElement
}

func (p *page) Elements(context.Context) ([]triage.LiveElement, error) { return p.elements, nil }

func (p *page) Best(_ context.Context, element int) (string, error) {
	return "getByRole('" + p.elements[element].Signals.Role + "')", nil
}

func (p *page) Try(ctx context.Context, text string) (found []triage.LiveElement, err error) {
	if !strings.HasSuffix(text, ")") {
		return nil, errors.New("the locator is not complete")
	}
	for _, element := range p.elements {
		if best, _ := p.Best(ctx, element.ID); best == text {
			found = append(found, element)
		}
	}
	return found, p.engine.record("try %s", text)
}

func (p *page) Propose(_ context.Context, text, author string) (index int, err error) {
	p.engine.Change(func(state *triage.State) {
		proposal := &state.Proposals[slices.IndexFunc(state.Proposals, func(other store.Proposal) bool { return other.ID == p.id })]
		index = len(proposal.Candidates)
		proposal.Candidates = append(slices.Clone(proposal.Candidates),
			store.Candidate{Locator: text, Source: store.FromPerson, Matches: 1, Edits: []store.Edit{{File: proposal.Site.File, New: text}}})
	})
	return index, p.engine.record("propose %s by %s", text, author)
}

func (p *page) Close() { _ = p.engine.record("close %s", p.id) }
