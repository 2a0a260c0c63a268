package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// Engine is the part of a triage session that every viewer uses.
type Engine interface {
	State() triage.State
	Subscribe(func(triage.Event)) (cancel func())
	Decide(triage.Decision) error
	Undo(author string) error
	Hold(ctx context.Context, proposalID string) (triage.HeldPage, error)
}

// Host is the part of a session that acts on the host's machine or with the host's token.
type Host interface {
	// Trace serves the viewer until ctx ends.
	Trace(ctx context.Context, proposalID string, serving func(address string)) error
	// RerunHeaded says why the test failed, if it did.
	RerunHeaded(ctx context.Context, proposalID string) (why string, err error)
	// Editing waits until no edit of darn's is in the tree, and keeps it so until done is called.
	Editing(files ...string) (done func() (changed bool, err error), err error)
	Draft(ctx context.Context) (triage.Publication, error)
	SaveDraft(triage.Publication) error
	Publish(ctx context.Context, texts triage.Publication) (triage.Links, error)
}

// Options say what one viewer's console shows and may do.
type Options struct {
	Engine Engine
	Host   Host   // nil for a guest
	Author string // the name that this viewer's decisions carry
	Room   *Room  // nil when not pairing
	Boards []Board
}

// Run shows the console until the person quits or ctx ends. The caller runs the session.
func Run(ctx context.Context, viewer Viewer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return newConsole(newShell(ctx, viewer), options).run()
}

type tab struct {
	name string
	screen
}

// console is the page that shows a session.
type console struct {
	*shell
	Options
	seat *seat
	wake chan struct{}
	log  progressLog

	state  triage.State
	byID   map[string]*store.Proposal
	others []person

	tabs      []tab
	active    int
	breaks    *breaksView
	tests     *tableView
	people    *tableView
	version   int // counts changes of state
	noticedAt int // the count of key presses when the last news came
}

func newConsole(s *shell, options Options) *console {
	c := &console{shell: s, Options: options, wake: make(chan struct{}, 1)}
	s.page = c
	if c.Room == nil {
		c.Room = &Room{}
	}
	c.breaks, c.tests, c.people = newBreaksView(c), c.newTestsView(), c.newPeopleView()
	c.tabs = []tab{{"Breaks", c.breaks}, {"Tests", c.tests}}
	for _, board := range options.Boards {
		c.tabs = append(c.tabs, tab{board.Name, newTableView(s, board)})
	}
	c.seat = c.Room.join(c.Author, c.Host != nil, c.nudge)
	unsubscribe := c.Engine.Subscribe(func(event triage.Event) {
		c.log.add(event.Text)
		c.nudge()
	})
	context.AfterFunc(s.ctx, func() {
		unsubscribe()
		c.Room.leave(c.seat)
	})
	c.refresh()
	c.watch(0)
	return c
}

// nudge never blocks, and any number of them cause one refresh.
func (c *console) nudge() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// watch refreshes on the next change. It rests in between, so that a storm of events leaves time for keys.
func (c *console) watch(rest time.Duration) {
	c.background(func() step {
		time.Sleep(rest)
		select {
		case <-c.ctx.Done():
			return nil
		case <-c.wake:
			return func() {
				c.refresh()
				c.watch(30 * time.Millisecond)
			}
		}
	})
}

func (c *console) refresh() {
	c.version++
	now := c.Engine.State()
	// News takes the status line back from the answer to the last key.
	if now.Links != c.state.Links || len(now.Notices) != len(c.state.Notices) || now.Err != nil && c.state.Err == nil {
		c.flash, c.noticedAt = "", c.presses
	}
	known := c.byID
	c.state = now
	c.byID = make(map[string]*store.Proposal, len(c.state.Proposals))
	for i := range c.state.Proposals {
		c.byID[c.state.Proposals[i].ID] = &c.state.Proposals[i]
	}
	was := c.others
	c.others = c.Room.others(c.seat)
	if len(c.others) > len(was) && c.Host != nil {
		c.flash = c.st.Accent(c.others[len(c.others)-1].name + " joined. Press w to see who may decide.")
	}
	c.breaks.narrow()
	c.breaks.followChain(known)
	c.fillPeople()
	if c.current() == c.tests {
		c.fillTests()
	}
}

func (c *console) current() screen { return c.tabs[c.active].screen }

func (c *console) show(index int) {
	c.active = (index + len(c.tabs)) % len(c.tabs)
	if c.current() == c.tests {
		c.fillTests()
	} else if board, ok := c.current().(*tableView); ok {
		board.fresh = false
	}
}

func (c *console) hostOnly(a action) action {
	return a.unless(c.Host == nil, "Only the host can do that.")
}

func (c *console) deciding(a action) action {
	return a.unless(!c.Room.mayDecide(c.seat), "You are watching. The host can let you decide.").
		unless(c.state.Phase == triage.Published, "This run is finished. Start darn again to go on.")
}

func (c *console) common() []action {
	all := []action{
		c.hostOnly(on("p", "preview and publish", c.openPublish).as(c.finishWord()).pinned()).
			unless(c.state.Phase == triage.Stopped, "The run has stopped, so there is nothing to publish.").
			unless(c.state.Phase == triage.Published, "This run is finished."),
		on("tab ]", "next view", func() { c.show(c.active + 1) }).as("view"),
		on("shift+tab [", "", func() { c.show(c.active - 1) }),
		on("m", "messages and progress", c.openMessages),
	}
	for i := range min(len(c.tabs), 10) {
		all = append(all, on(strconv.Itoa((i+1)%10), "", func() { c.show(i) }))
	}
	if c.Room.Invite != "" {
		all = append(all, on("w", "who is here", func() { c.open(c.people) }).as("who").pinned())
	}
	return all
}

func (c *console) finishWord() string {
	if c.state.CanPublish {
		return "publish"
	}
	return "finish"
}

func (c *console) running() bool {
	return c.state.Phase != triage.Idle && c.state.Phase != triage.Published && c.state.Phase != triage.Stopped
}

func (c *console) header(width int) []string {
	proposal := ""
	if p := c.breaks.selected(); p != nil && c.current() == c.breaks {
		proposal = p.ID
	}
	c.Room.look(c.seat, c.tabs[c.active].name, proposal)

	var notes []string
	if !c.Room.mayDecide(c.seat) {
		notes = append(notes, c.st.Warn("watching"))
	}
	if len(c.others) > 0 {
		notes = append(notes, c.st.Accent(fmt.Sprintf("%d here", len(c.others)+1)))
	}
	if c.state.ModelCalls > 0 {
		notes = append(notes, c.st.Dim(plain.Count(c.state.ModelTokens, "token")))
	}
	switch phase := string(c.state.Phase); {
	case c.running():
		notes = append(notes, c.busy(phase))
	case c.state.Phase == triage.Stopped:
		notes = append(notes, c.st.Bad("✗ "+phase))
	default:
		notes = append(notes, c.st.Good("● "+phase))
	}
	return []string{c.banner(c.state.Title, strings.Join(notes, c.st.Dim(" · "))), c.tabLine(width)}
}

// tabLine drops the tabs' numbers when narrow, and then the tabs that are far from the active one.
func (c *console) tabLine(width int) string {
	labels, total := make([]string, len(c.tabs)), 0
	for _, t := range c.tabs {
		total += len(t.name) + 4
	}
	for i, t := range c.tabs {
		number, gap := "", ""
		if total <= width {
			number, gap = strconv.Itoa((i+1)%10)+" ", " "
		}
		if i == c.active {
			labels[i] = c.st.Title("[" + number + t.name + "]")
			if gap == "" && i > 0 {
				labels[i] = " " + labels[i]
			}
		} else {
			labels[i] = " " + c.st.Dim(number+t.name) + gap
		}
	}
	first := 0
	for first < c.active && layout.Width(strings.Join(labels[first:c.active+1], "")) > width-1 {
		first++
	}
	line := ""
	for i := first; i < len(labels); i++ {
		if len(c.covers) == 0 {
			c.zones = append(c.zones, zone{rect: rect{layout.Width(line), 1, layout.Width(labels[i]), 1}, click: func(int) { c.show(i) }})
		}
		line += labels[i]
	}
	return layout.Clip(line, width)
}

func (c *console) status() string {
	var advice string
	if c.top() == c.breaks {
		advice = c.breaks.advice()
	}
	switch {
	case c.state.Err != nil:
		return c.st.Bad("✗ (m for more) " + c.state.Err.Error())
	case c.state.Links.PullRequest != "":
		return c.st.Good("Published: ") + c.link(c.state.Links.PullRequest)
	case c.Room.Invite != "" && len(c.others) == 0:
		return c.st.Dim("To join: ") + c.st.Code(c.Room.Invite)
	case len(c.state.Notices) == 0:
		return advice
	}
	notice := c.st.Dim(c.state.Notices[len(c.state.Notices)-1])
	if more := len(c.state.Notices) - 1; more > 0 {
		notice = layout.Spread(notice, c.hint("m", fmt.Sprintf("+%d", more)), min(layout.Width(notice)+7, c.width-2))
	}
	switch {
	case advice != "" && layout.Width(advice+notice) < c.width-4:
		return layout.Spread(advice, notice, c.width-2)
	case advice != "" && c.presses > c.noticedAt: // a notice keeps the line until a key shows that someone is there
		return advice
	}
	return notice
}

func (c *console) openMessages() {
	c.open(&reader{shell: c.shell, title: "Messages", lines: func(width, _ int) []string { return c.messages(width, maxProgress) }})
}

// messages are the error, the notices and the latest lines of progress.
func (c *console) messages(width, progress int) (lines []string) {
	if c.state.Err != nil {
		lines = append(layout.Hang(c.st.Bad("✗ "), c.st.Bad, c.state.Err.Error(), width), "")
	}
	for _, notice := range c.state.Notices {
		lines = append(lines, layout.Hang(c.st.Accent("• "), c.st.Text, notice, width)...)
	}
	if c.state.ModelCalls > 0 {
		used := fmt.Sprintf("The model has used %s in %s.", plain.Count(c.state.ModelTokens, "token"), plain.Count(c.state.ModelCalls, "call"))
		lines = append(lines, layout.Hang(c.st.Accent("• "), c.st.Text, used, width)...)
	}
	for _, line := range c.log.last(progress) {
		if text := strings.TrimLeft(line, " "); !slices.Contains(c.state.Notices, line) {
			lines = append(lines, layout.Hang(layout.Gap(2+len(line)-len(text)), c.st.Dim, text, width)...)
		}
	}
	return lines
}

const maxProgress = 200

// progressLog is written on the engine's goroutines and read on the UI's.
type progressLog struct {
	mu    sync.Mutex
	lines []string
}

func (l *progressLog) add(line string) {
	if line == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines[max(len(l.lines)-maxProgress+1, 0):], line)
}

func (l *progressLog) last(n int) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines[max(len(l.lines)-n, 0):])
}
