package triage

import (
	"strings"
	"testing"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

func ids(tests []probe.Test) string {
	var all []string
	for _, t := range tests {
		all = append(all, t.ID)
	}
	return strings.Join(all, " ")
}

func TestPick(t *testing.T) {
	tests := []probe.Test{
		{ID: "a", Line: 3, Project: "wide", Titles: []string{"cart", "adds"}},
		{ID: "b", Line: 9, Project: "wide", Titles: []string{"list", "adds"}},
		{ID: "c", Line: 3, Project: "narrow", Titles: []string{"cart", "adds"}},
	}
	for _, c := range []struct {
		ref  store.TestRef
		want string
	}{
		{store.TestRef{}, "a b c"},
		{store.TestRef{Project: "narrow"}, "c"},
		{store.TestRef{Line: 5}, "a c"},
		{store.TestRef{Line: 2}, ""},
		{store.TestRef{Title: "adds", Project: "wide"}, "a b"},
		{store.TestRef{Title: "adds", TitlePath: []string{"list", "adds"}, Line: 3}, "b"},
		{store.TestRef{Title: "adds @smoke", TitlePath: []string{"cart", "adds @smoke"}, Project: "renamed"}, "a c"},
		{store.TestRef{Title: "removes", Line: 3}, ""},
	} {
		if got := ids(pick(tests, c.ref)); got != c.want {
			t.Errorf("%+v picks %q, want %q", c.ref, got, c.want)
		}
	}
}

func TestSerialGroupsRunWholeButNotPastATrespass(t *testing.T) {
	s := New(Options{})
	for _, known := range []probe.Test{{ID: "alone"}, {ID: "first", Group: "g"}, {ID: "leaves", Group: "g"}, {ID: "last", Group: "g"}, {ID: "other"}} {
		s.know(known)
	}
	s.byID["leaves"].report = mend.Report{Trespass: "stopped"}

	selected := s.selection(func(t *test) bool { return t.ID == "first" || t.ID == "other" })
	if got := ids(selected); got != "first leaves last other" {
		t.Errorf("selected %s", got)
	}
	if got := ids(s.fenced(selected)); got != "first other" {
		t.Errorf("a plain run gets %s", got)
	}
	s.know(probe.Test{ID: "teardown", Project: "teardown", Support: true}).report.Trespass = "stopped"
	if got := ids(s.fenced(selected)); got != "" {
		t.Errorf("with a teardown that leaves, a plain run gets %s", got)
	}
}
