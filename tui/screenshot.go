package tui

import (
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
	if drawn, ok := s.pictures.drawn[key]; ok {
		if drawn.err != nil {
			return layout.Wrap(s.st.Dim, "Cannot show it: "+drawn.err.Error(), width)
		}
		return drawn.lines
	}
	if !s.pictures.loading {
		s.pictures.loading = true
		s.background(func() step {
			lines, err := picture.Load(path, width, height, key.profile)
			return func() {
				if s.pictures.drawn == nil || len(s.pictures.drawn) >= maxPictures {
					s.pictures.drawn = map[pictureKey]drawnPicture{}
				}
				s.pictures.drawn[key], s.pictures.loading = drawnPicture{lines, err}, false
			}
		})
	}
	return []string{s.st.Dim("Loading…")}
}
