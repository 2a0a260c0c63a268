package match

import (
	"cmp"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// Agreement is what their icons say of two elements, of which the old one has no words.
type Agreement int

// The agreements.
const (
	NoIcon Agreement = iota // or one that darn does not know
	SameIcon
	OtherIcon
)

// icon is what an element without words shows, or what the words of another would be drawn as.
type icon struct {
	name             string
	drawn, described words.Picture
}

func (s *side) iconOf(e *page.Element) icon {
	t := &s.traits[e.Index]
	if !t.iconSet {
		t.iconSet, t.icon.name = true, cmp.Or(e.Icon, s.Top(e).Icon)
		if len(t.wordings) == 0 {
			t.icon.name = cmp.Or(t.icon.name, e.Text)
		}
		t.icon.drawn = words.PictureOf(t.icon.name)
		for at := e; at != nil && s.Together(at, e) && t.icon.described == 0; at = at.Up {
			if at.Label != "" || at.Control() {
				t.icon.described = words.PictureOf(at.Wording())
			}
		}
	}
	return t.icon
}

func (p *Pairing) icons(old, now *page.Element) Agreement {
	a := p.old.iconOf(old)
	if a.name == "" {
		return NoIcon
	}
	// A label says more than the icon beside it.
	b := p.now.iconOf(now)
	was, is := cmp.Or(a.described, a.drawn), cmp.Or(b.described, b.drawn)
	switch {
	case was&is != 0, b.described == 0 && (a.drawn&b.drawn != 0 || words.Same(a.name, b.name)):
		return SameIcon
	case was != 0 && is != 0 && a.drawn&b.drawn == 0:
		return OtherIcon
	}
	return NoIcon
}
