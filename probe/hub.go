package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/darn-dev/darn/internal/plain"
)

// Attempt names one try at a test.
type Attempt struct {
	Test  Test
	Retry int
}

// Watcher sees the inside of running tests. Steps of several tests, and of one, can be held at the same time.
type Watcher interface {
	// Step is called with the test stopped and its clock paused. The test goes on as the Word says.
	Step(ctx context.Context, attempt Attempt, step *Step) Word
	// Traffic is called in order, and must not block.
	Traffic(attempt Attempt, traffic Traffic)
	// Deployments passes on the base URLs that the suite's own config names.
	Deployments(urls []string)
}

// Traffic is a request (with Method), its answer (with Status; -1 if none came), an uncaught error or a download.
type Traffic struct {
	ID       int    `json:"id"`
	Method   string `json:"method"`
	URL      string `json:"url"`
	Resource string `json:"resource"`
	Body     string `json:"body"`
	Status   int    `json:"status"`
	Error    string `json:"error"`
	Download string `json:"download"` // the name of the file
}

// message is a line from the reporter or a worker.
type message struct {
	Type    string          `json:"type"`
	ID      int             `json:"id"`
	Test    string          `json:"test"`
	Retry   int             `json:"retry"`
	Tests   []Test          `json:"tests"`
	Result  json.RawMessage `json:"result"`
	Text    string          `json:"text"`
	Worker  int             `json:"worker"`
	URLs    []string        `json:"urls"`
	Step    *Step           `json:"step"`
	Traffic Traffic         `json:"traffic"`
}

// hub is darn's end of the private socket of one run.
type hub struct {
	suite    *Suite
	run      Run
	listener net.Listener
	cancel   context.CancelFunc
	abort    context.CancelCauseFunc // ends Playwright too
	closing  atomic.Bool
	finished bool          // the reporter saw the run to its end
	accepted chan struct{} // closed when no more connections come
	begun    chan struct{} // closed when tests are known
	busy     sync.WaitGroup

	mu      sync.Mutex
	outcome Outcome
	tests   map[string]Test
	greeted map[int]bool
	garbled error
	conns   []net.Conn
}

func listen(ctx context.Context, suite *Suite, path string, run Run, abort context.CancelCauseFunc) (*hub, error) {
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("opening darn's socket: %w\nSet TMPDIR to a short, writable path", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	h := &hub{
		suite: suite, run: run, listener: listener, cancel: cancel, abort: abort, accepted: make(chan struct{}), begun: make(chan struct{}),
		outcome: Outcome{Attempts: map[string][]Result{}}, greeted: map[int]bool{},
	}
	go func() {
		defer close(h.accepted)
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			h.conns = append(h.conns, conn)
			h.busy.Go(func() { h.serve(ctx, conn) })
		}
	}()
	return h, nil
}

// close waits for the last messages. It also reports whether Playwright got as far as loading the reporter.
func (h *hub) close() (*Outcome, bool) {
	_ = h.listener.Close()
	<-h.accepted
	h.closing.Store(true)
	for _, conn := range h.conns {
		_ = conn.SetDeadline(time.Now().Add(lastWords))
	}
	h.busy.Wait()
	h.cancel()
	return &h.outcome, len(h.conns) > 0
}

// lastWords is how long a connection may stay silent once Playwright has ended.
const lastWords = 2 * time.Second

// draining reads a connection to its end, however long the messages before took to handle.
type draining struct {
	net.Conn
	closing *atomic.Bool
}

func (d draining) Read(p []byte) (int, error) {
	if d.closing.Load() {
		_ = d.SetReadDeadline(time.Now().Add(lastWords))
	}
	return d.Conn.Read(p)
}

// contain turns a panic into the run's error, so that browsers are closed and the summary is written.
func (h *hub) contain() {
	if cause := recover(); cause != nil {
		h.abort(fmt.Errorf("darn has a bug, so no test was judged: %v\n%s\nPlease report it", cause, debug.Stack()))
	}
}

// checkHandshakes refuses a run in which a test went unwatched, as its result would say nothing.
func (h *hub) checkHandshakes() error {
	if h.garbled != nil {
		return fmt.Errorf("darn does not understand this version of Playwright, so no test was judged: %w\nUpgrade darn, or report the version", h.garbled)
	}
	for _, attempts := range h.outcome.Attempts {
		if first := attempts[0]; h.run.Watcher != nil && first.Ran() && first.Worker >= 0 && !h.greeted[first.Worker] {
			return errors.New("darn could not attach to this version of Playwright, so no test was judged:\n" +
				brief(first.Error()) + "\nUpgrade darn, or report the version")
		}
	}
	return nil
}

func (h *hub) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() { _ = conn.Close() }()
	defer h.contain()
	worker := &worker{conn: conn}
	for decoder := json.NewDecoder(draining{conn, &h.closing}); ; {
		var m message
		if err := decoder.Decode(&m); err != nil {
			if _, garbled := errors.AsType[*json.UnmarshalTypeError](err); garbled {
				h.mu.Lock()
				h.garbled = err
				h.mu.Unlock()
			}
			return
		}
		switch m.Type {
		case "answer":
			worker.deliver(m)
		case "step":
			h.busy.Go(func() {
				defer h.contain()
				m.Step.bind(h.suite, worker, m.ID)
				worker.release(m.ID, h.run.Watcher.Step(ctx, h.attempt(ctx, m), m.Step))
			})
		case "traffic":
			h.run.Watcher.Traffic(h.attempt(ctx, m), m.Traffic)
		case "hello":
			h.mu.Lock()
			h.greeted[m.Worker] = true
			h.mu.Unlock()
			h.run.Watcher.Deployments(m.URLs)
		default:
			h.report(m)
		}
	}
}

func (h *hub) attempt(ctx context.Context, m message) Attempt {
	select {
	case <-h.begun:
		return Attempt{h.tests[m.Test], m.Retry}
	case <-ctx.Done():
		return Attempt{}
	}
}

// report takes a message from the reporter, of which there is one.
func (h *hub) report(m message) {
	switch m.Type {
	case "begin":
		h.tests = make(map[string]Test, len(m.Tests))
		for i := range m.Tests {
			m.Tests[i].File = h.suite.relative(m.Tests[i].File)
			h.tests[m.Tests[i].ID] = m.Tests[i]
		}
		h.outcome.Tests = m.Tests
		if h.run.Listed != nil {
			h.run.Listed(m.Tests)
		}
		close(h.begun)
	case "started":
		if h.run.Started != nil {
			h.run.Started(h.tests[m.Test])
		}
	case "ended":
		var result Result
		_ = json.Unmarshal(m.Result, &result) // our own reporter wrote it; a zero result reads as "did not run"
		for i, text := range result.Errors {
			result.Errors[i] = plain.Text(text)
		}
		h.outcome.Attempts[m.Test] = append(h.outcome.Attempts[m.Test], result)
		if h.run.Ended != nil {
			h.run.Ended(h.tests[m.Test], result)
		}
	case "finished":
		h.finished = true
	case "error":
		h.outcome.Errors = append(h.outcome.Errors, plain.Text(m.Text))
	}
}
