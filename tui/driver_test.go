package tui

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/tui/tuitest"
)

// driver stands in for Bubble Tea's loop, so that a test can read each frame.
type driver struct {
	*shell
	t        testing.TB
	engine   *tuitest.Engine
	messages chan tea.Msg
	out      *lockedBuffer
	quitted  bool
	stop     context.CancelFunc // after it no step runs, as after a quit
}

type lockedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(p)
}

func (b *lockedBuffer) WriteString(s string) (int, error) { return b.Write([]byte(s)) }

func (b *lockedBuffer) text() string {
	b.Lock()
	defer b.Unlock()
	return b.String()
}

var colourful = themes.Environ{"TERM=xterm-256color", "COLORTERM=truecolor"}

func drive(t testing.TB, env themes.Environ, width, height int, build func(*shell)) *driver {
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	d := &driver{t: t, messages: make(chan tea.Msg), out: &lockedBuffer{}, stop: cancel}
	d.shell = newShell(ctx, Viewer{Out: d.out, Env: env})
	build(d.shell)
	d.launch(d.Init())
	d.resize(width, height)
	return d
}

func sampleEngine(edits ...func(*triage.State)) *tuitest.Engine {
	state, texts := tuitest.Sample()
	for _, edit := range edits {
		edit(&state)
	}
	return tuitest.NewEngine(state, texts)
}

func host(t testing.TB, engine *tuitest.Engine, width, height int, boards ...Board) *driver {
	d := drive(t, colourful, width, height, func(s *shell) {
		newConsole(s, Options{Engine: engine, Host: engine, Author: "kim", Boards: boards})
	})
	d.engine = engine
	return d
}

func (d *driver) launch(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for _, cmd := range batch {
				d.launch(cmd)
			}
		} else if d.ctx.Err() == nil {
			select {
			case d.messages <- msg:
			case <-d.ctx.Done():
			}
		}
	}()
}

func (d *driver) update(msg tea.Msg) {
	if _, ok := msg.(tea.QuitMsg); ok {
		d.quitted = true
	}
	_, cmd := d.Update(msg)
	d.launch(cmd)
}

func (d *driver) resize(width, height int) { d.update(tea.WindowSizeMsg{Width: width, Height: height}) }

var namedKeys = map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "down": tea.KeyDown,
	"space": tea.KeySpace, "ctrl+r": tea.KeyCtrlR, "ctrl+u": tea.KeyCtrlU, "ctrl+g": tea.KeyCtrlG}

// hit presses named keys, and types anything else.
func (d *driver) hit(keys ...string) *driver {
	for _, key := range keys {
		if kind, ok := namedKeys[key]; ok {
			d.update(tea.KeyMsg{Type: kind})
		} else {
			text, alt := strings.CutPrefix(key, "alt+")
			d.update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Alt: alt})
		}
	}
	return d
}

func (d *driver) text() string { return ansi.Strip(d.View()) }

func (d *driver) until(what string, done func() bool) *driver {
	d.t.Helper()
	for timeout := time.After(20 * time.Second); !done(); {
		select {
		case msg := <-d.messages:
			d.update(msg)
		case <-time.After(5 * time.Millisecond):
		case <-timeout:
			d.t.Fatalf("waited in vain for %s\n%s", what, d.text())
		}
	}
	return d
}

func (d *driver) sees(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		d.until(text, func() bool { return strings.Contains(d.text(), text) })
	}
	return d
}

func (d *driver) lacks(text string) *driver {
	d.t.Helper()
	if strings.Contains(d.text(), text) {
		d.t.Fatalf("the screen shows %q\n%s", text, d.text())
	}
	return d
}

// asked waits until the engine has had as many calls as wanted, and then compares them.
func (d *driver) asked(want ...string) *driver {
	d.t.Helper()
	d.until(strings.Join(want, "; "), func() bool { return len(d.engine.Calls()) >= len(want) })
	if got := d.engine.Calls(); !slices.Equal(got, want) {
		d.t.Fatalf("the engine was asked %q, want %q", got, want)
	}
	return d
}
