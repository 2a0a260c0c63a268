package tui

import (
	"slices"
	"sync"
)

// Room is who shares a console, what they look at, and who may decide. It is safe for concurrent use.
type Room struct {
	Invite  string // the command that joins
	HostKey string // the fingerprint that a guest should be shown on first joining

	mu       sync.Mutex
	seats    []*seat
	deciders map[string]bool // by name, so that a dropped connection keeps the right
}

// person is a copy of what the others can know about a viewer.
type person struct {
	name      string
	host      bool
	mayDecide bool
	view      string
	proposal  string
}

type seat struct {
	person
	wake func() // must not block: a stalled viewer holds up nobody
}

func (r *Room) change(apply func() (changed bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if apply() {
		for _, s := range r.seats {
			s.wake()
		}
	}
}

func (r *Room) join(name string, host bool, wake func()) *seat {
	s := &seat{person{name: name, host: host}, wake}
	r.change(func() bool {
		r.seats = append(r.seats, s)
		return true
	})
	return s
}

func (r *Room) leave(s *seat) {
	r.change(func() bool {
		r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s })
		return true
	})
}

func (r *Room) look(s *seat, view, proposal string) {
	r.change(func() bool {
		moved := s.view != view || s.proposal != proposal
		s.view, s.proposal = view, proposal
		return moved
	})
}

func (r *Room) allow(name string, decide bool) {
	r.change(func() bool {
		if r.deciders == nil {
			r.deciders = map[string]bool{}
		}
		r.deciders[name] = decide
		return true
	})
}

func (r *Room) mayDecide(s *seat) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return s.host || r.deciders[s.name]
}

// others lists everyone but s, in the order in which they came.
func (r *Room) others(s *seat) (people []person) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, other := range r.seats {
		if other != s {
			p := other.person
			p.mayDecide = p.host || r.deciders[p.name]
			people = append(people, p)
		}
	}
	return people
}
