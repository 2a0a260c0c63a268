package probe

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// answerLimit bounds a question to a page, which may be stuck in a script or behind a dialog.
const answerLimit = 20 * time.Second

// worker is the connection to one Playwright worker.
type worker struct {
	conn    net.Conn
	writing sync.Mutex
	serial  atomic.Int64
	waiting sync.Map // question id to chan message
	testID  atomic.Value
}

func (w *worker) send(line map[string]any) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	return json.NewEncoder(w.conn).Encode(line)
}

func (w *worker) release(hold int, word Word) {
	// If the worker has gone, so has the step.
	_ = w.send(map[string]any{
		"op": "release", "hold": hold, "links": word.Links, "waited": word.Waited.Milliseconds(), "again": word.Again, "stop": word.Stop,
	})
}

func (w *worker) ask(ctx context.Context, hold int, op string, params map[string]any, result any) error {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	id, answer := int(w.serial.Add(1)), make(chan message, 1)
	w.waiting.Store(id, answer)
	defer w.waiting.Delete(id)
	params["op"], params["hold"], params["id"] = op, hold, id
	if err := w.send(params); err != nil {
		return err
	}
	select {
	case m := <-answer:
		if m.Text != "" {
			return errors.New(m.Text)
		}
		if m.Result == nil {
			return errors.New("the page gave no answer")
		}
		return json.Unmarshal(m.Result, result)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *worker) deliver(m message) {
	if answer, ok := w.waiting.Load(m.ID); ok {
		answer.(chan message) <- m
	}
}
