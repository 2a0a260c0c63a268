package tuitest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

// Terminal is a pseudo-terminal with an emulated screen. It answers no queries.
type Terminal struct {
	// TTY is the program's end.
	TTY *os.File
	// Patience is how long Await waits.
	Patience time.Duration

	t      testing.TB
	keys   *os.File
	screen vt10x.Terminal
}

// NewTerminal opens a terminal that lasts until the test ends.
func NewTerminal(t testing.TB, width, height int) *Terminal {
	t.Helper()
	keys, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = tty.Close(), keys.Close() })
	term := &Terminal{TTY: tty, Patience: 30 * time.Second, t: t, keys: keys, screen: vt10x.New()}
	term.Resize(width, height)
	go func() {
		for output := bufio.NewReader(keys); term.screen.Parse(output) == nil; {
			continue
		}
	}()
	return term
}

// Resize changes the terminal's size, as dragging its window would.
func (term *Terminal) Resize(width, height int) {
	term.t.Helper()
	term.screen.Resize(width, height)
	if err := pty.Setsize(term.TTY, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		term.t.Fatal(err)
	}
}

// Start runs a program in the terminal's foreground. It is killed if it outlives the test.
func (term *Terminal) Start(cmd *exec.Cmd) {
	term.t.Helper()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = term.TTY, term.TTY, term.TTY
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		term.t.Fatal(err)
	}
	term.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
}

// Type sends keys.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	if _, err := term.keys.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// Screen is the text in sight.
func (term *Terminal) Screen() string { return term.screen.String() }

// Await waits until the screen shows all the texts.
func (term *Terminal) Await(texts ...string) {
	term.t.Helper()
	deadline := time.Now().Add(term.Patience)
	for {
		screen, missing := term.Screen(), ""
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				missing = text
			}
		}
		if missing == "" {
			return
		}
		if time.Now().After(deadline) {
			term.t.Fatalf("the screen does not show %q:\n%s", missing, screen)
		}
		time.Sleep(5 * time.Millisecond)
	}
}
