// Package tui is darn's console. It shows a triage session and passes on what people decide; it judges nothing itself.
//
// A shell holds what every screen shares: the viewer's size and styles, keys, help, and work in the background.
// All text reaches the screen through a themes.Ink, which removes control codes.
package tui

import (
	"context"
	"errors"
	"io"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/darn-dev/darn/themes"
	_ "github.com/darn-dev/darn/tui/quiet" // no query before main
)

// Viewer is one person's terminal.
type Viewer struct {
	In  io.Reader
	Out io.Writer // must take writes from several goroutines
	Env themes.Environ
	// Theme is nil to follow the terminal's background.
	Theme *themes.Theme
	// Sizes gives the size of a remote terminal, first and on each change. A local one is asked.
	Sizes <-chan tea.WindowSizeMsg
}

// screen fills the space between the header and the footer.
type screen interface {
	actions() []action
	draw(area rect) []string
}

// typist is a screen with a text field. It reports whether it took the key, which then fires no action.
type typist interface {
	typed(key tea.KeyMsg) bool
}

// closer is a screen that holds something while it is open.
type closer interface{ close() }

// page is what a shell frames: the console or the picker.
type page interface {
	header(width int) []string
	// status is the line above the footer, when there is no fresher message.
	status() string
	current() screen
	// common are the actions of every screen, given that no other screen covers the current one.
	common() []action
}

// step is a message that runs on the UI's goroutine.
type step func()

// shell is the Bubble Tea model.
type shell struct {
	ctx    context.Context
	viewer Viewer
	page   page
	st     *themes.Styles

	width, height int
	covers        []screen // opened over the page's current screen
	flash         string   // painted; lasts until the next key
	question      *question
	presses       int
	backdrop      backdropReply
	zones         []zone
	pictures      pictures
	spinner       spinner

	queued []tea.Cmd
	frame  string
}

func newShell(ctx context.Context, viewer Viewer) *shell {
	s := &shell{ctx: ctx, viewer: viewer}
	if viewer.Theme != nil {
		s.wear(*viewer.Theme)
	} else {
		s.wear(viewer.Env.Guess())
	}
	return s
}

func (s *shell) wear(theme themes.Theme) { s.st = themes.New(theme, s.viewer.Env.Profile()) }

// run shows the shell until the person quits or the context ends.
func (s *shell) run() error {
	// The caller's context carries the signals. Over SSH, Bubble Tea's handler would serve the wrong person.
	program := tea.NewProgram(s, tea.WithContext(s.ctx), tea.WithInput(s.viewer.In), tea.WithOutput(s.viewer.Out),
		tea.WithEnvironment(s.viewer.Env), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler(), tea.WithFPS(120))
	if s.viewer.Sizes != nil {
		go func() {
			for size := range s.viewer.Sizes {
				program.Send(size)
			}
		}()
	}
	_, err := program.Run()
	if s.ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		return nil
	}
	return err
}

// Init implements tea.Model.
func (s *shell) Init() tea.Cmd {
	s.askBackdrop()
	return s.dequeue()
}

// Update implements tea.Model. It draws too, as drawing may call for work such as decoding a screenshot.
func (s *shell) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height = min(msg.Width, maxWidth), min(msg.Height, maxHeight)
	case tea.KeyMsg:
		s.keys(msg)
	case tea.MouseMsg:
		s.mouse(msg)
	case step:
		msg()
	}
	s.frame = s.draw()
	return s, s.dequeue()
}

// View implements tea.Model.
func (s *shell) View() string { return s.frame }

func (s *shell) queue(cmd tea.Cmd) { s.queued = append(s.queued, cmd) }

func (s *shell) dequeue() tea.Cmd {
	cmd := tea.Batch(s.queued...)
	s.queued = nil
	return cmd
}

// background runs work on a goroutine of its own, and then the step that it returns.
func (s *shell) background(work func() step) {
	s.queue(func() tea.Msg {
		if next := work(); next != nil {
			return next
		}
		return nil
	})
}

// attempt runs slow work in the background, and says how it went.
func (s *shell) attempt(doing, done string, work func() error) {
	s.flash = s.st.Dim(doing)
	s.background(func() step {
		err := work()
		return func() { s.report(done, err) }
	})
}

func (s *shell) report(done string, err error) {
	if err != nil {
		s.flash = s.st.Bad("✗ " + err.Error())
	} else {
		s.flash = s.st.Good(done)
	}
}

func (s *shell) top() screen {
	if len(s.covers) > 0 {
		return s.covers[len(s.covers)-1]
	}
	return s.page.current()
}

func (s *shell) open(cover screen) { s.covers = append(s.covers, cover) }

// dismiss closes a cover, if it is still open.
func (s *shell) dismiss(cover screen) {
	if i := slices.Index(s.covers, cover); i >= 0 {
		s.covers = slices.Delete(s.covers, i, i+1)
		if held, ok := cover.(closer); ok {
			held.close()
		}
	}
}
