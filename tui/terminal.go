package tui

import (
	"io"
	"net/url"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/themes"
)

// send writes a sequence that draws nothing to the viewer's own terminal.
func (s *shell) send(sequence string) {
	s.background(func() step {
		_, _ = io.WriteString(s.viewer.Out, sequence) // if the terminal is gone, the program ends anyway
		return nil
	})
}

// copy sets the viewer's clipboard through OSC 52, which works over SSH too.
func (s *shell) copy(what, text string) {
	clip := osc52.New(plain.Text(text))
	sequence := clip.String()
	// tmux takes the bare sequence with set-clipboard on, and the wrapped one with allow-passthrough on.
	if s.viewer.Env.Getenv("TMUX") != "" || strings.HasPrefix(s.viewer.Env.Getenv("TERM"), "tmux") {
		sequence += clip.Tmux().String()
	}
	s.send(sequence)
	s.report("Copied "+what+".", nil)
}

func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && plain.Line(address) == address
}

// link shows an address, which terminals that know OSC 8 make clickable.
func (s *shell) link(address string) string {
	if !isWebAddress(address) {
		return s.st.Code(address)
	}
	return ansi.SetHyperlink(address) + s.st.Code(address) + ansi.ResetHyperlink()
}

// backdropReply collects the terminal's answer about its background. The console never waits for it: it draws at
// once, and changes theme if an answer comes. Bubble Tea v1 reports the answer as keys, which must fire no action.
type backdropReply struct {
	awaited, reading bool
	text             string
}

func (s *shell) askBackdrop() {
	if s.viewer.Theme == nil && s.st.Profile != termenv.Ascii {
		s.backdrop.awaited = true
		s.send(ansi.RequestBackgroundColor)
	}
}

var backdropSoFar = regexp.MustCompile(`^(1|11|11;[rgba]{0,4}|11;rgba?:[0-9a-fA-F/]{0,19})$`)

// readBackdrop reports whether a key is part of the answer, ESC ] 11;rgb:rrrr/gggg/bbbb, ended by BEL or ESC \.
func (s *shell) readBackdrop(key tea.KeyMsg) bool {
	reply, name := &s.backdrop, key.String()
	switch {
	case reply.awaited && name == "alt+]":
		reply.reading, reply.text = true, ""
	case !reply.reading:
		return false
	case backdropSoFar.MatchString(reply.text + name):
		reply.text += name
	case name == "ctrl+g" || name == `alt+\` || name == "esc":
		if background := ansi.XParseColor(strings.TrimPrefix(reply.text, "11;")); background != nil {
			if r, g, b, _ := background.RGBA(); 299*r+587*g+114*b > 1000*0x7fff {
				s.wear(themes.Light())
			} else {
				s.wear(themes.Dark())
			}
		}
		*reply = backdropReply{}
	default:
		reply.reading = false
		return false
	}
	return true
}
