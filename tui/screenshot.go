package tui

import (
	"errors"
	"io/fs"
	"time"

	"github.com/muesli/termenv"

	"github.com/darn-dev/darn/tui/layout"
	"github.com/darn-dev/darn/tui/picture"
)

type pictureKey struct {
	path          string
	width, height int
	profile       termenv.Profile
}

type drawnPicture struct {
	lines []string
	err   error
}

// pictures are decoded one at a time, so that holding a key down queues no work for rows already passed.
type pictures struct {
	drawn   map[pictureKey]drawnPicture
	loading bool
}

const maxPictures = 32

// screenshot returns the picture, or a placeholder until a later frame has it.
func (s *shell) screenshot(path string, width, height int) []string {
	key := pictureKey{path, width, height, s.st.Profile}
	drawn, known := s.pictures.drawn[key]
	switch {
	case known && drawn.err == nil:
		return drawn.lines
	case known && !errors.Is(drawn.err, fs.ErrNotExist):
		return layout.Wrap(s.st.Dim, "Cannot show it: "+drawn.err.Error(), width)
	case !known && !s.pictures.loading:
		s.pictures.loading = true
		s.background(func() step {
			lines, err := picture.Load(path, width, height, key.profile)
			return func() {
				if s.pictures.drawn == nil || len(s.pictures.drawn) >= maxPictures {
					s.pictures.drawn = map[pictureKey]drawnPicture{}
				}
				s.pictures.drawn[key], s.pictures.loading = drawnPicture{lines, err}, false
				if errors.Is(err, fs.ErrNotExist) { // the engine names a screenshot a moment before it has written it
					s.after(500*time.Millisecond, func() { delete(s.pictures.drawn, key) })
				}
			}
		})
	}
	return []string{s.st.Dim("Waiting for the picture…")}
}
