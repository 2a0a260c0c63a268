package address

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/verdict"
	"github.com/darn-dev/darn/triage/words"
)

// witness returns the element that now meets a link's condition in another way, or nil.
func (r Request) witness(link locator.Link) *page.Element {
	condition := verdict.Condition(link).String()
	if at := slices.IndexFunc(r.Finding.Witnesses, func(w verdict.Witness) bool { return w.Of == condition }); at >= 0 {
		return r.Finding.Witnesses[at].Element
	}
	return nil
}

// reconditioned returns the old link with its condition written anew, best first.
func (w writer) reconditioned() []locator.Link {
	witness := w.witness(w.old)
	if witness == nil {
		return nil
	}
	condition := verdict.Condition(w.old)
	last := len(condition) - 1
	inner := writer{Request: w.Request, old: condition[last], hints: words.SplitName(condition[last].Arg.Value)}
	var all []locator.Link
	if link := w.old; link.Has != nil {
		options := inner.options(witness)
		slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.rank, b.rank) })
		for _, o := range options {
			link.Has = slices.Concat(condition[:last], o.links)
			all = append(all, link)
		}
		return all
	}
	for _, text := range inner.variants(witness.Text, witness.Own) {
		link := w.old
		switch {
		case link.HasText != nil:
			link.HasText = &locator.Text{Value: text}
		case link.Name != nil:
			link.Name = &locator.Text{Value: text}
		case !strings.ContainsAny(text, `"'`):
			link.Arg.Value = strings.Replace(link.Arg.Value, match.Wanted(condition[0].Arg), text, 1)
		}
		all = append(all, link)
	}
	return all
}

// withFilters carries over the old link's hasText and has, unless the new link names the element by that text.
func (w writer) withFilters(o option) []option {
	old := w.old
	// A row that has become a card has no name, and is known by the same words as a text in it.
	if w.around && old.Name != nil && old.HasText == nil && !o.own {
		named := w
		named.old.Name, named.old.HasText, named.anew = nil, old.Name, nil
		return append(named.filtered(option{o.links, o.rank + step, false}), w.filtered(o)...)
	}
	return w.filtered(o)
}

func (w writer) filtered(o option) []option {
	old := w.old
	if old.HasText == nil && old.HasNotText == nil && old.Has == nil && old.HasNot == nil {
		return []option{o}
	}
	if len(w.anew) > 0 {
		old = w.anew[0]
	}
	filtered := option{slices.Clone(o.links), o.rank + 0.5, o.own}
	if filtered.links[len(o.links)-1].Method != locator.CSS {
		filtered.links = append(filtered.links, locator.Link{Method: locator.Filter})
	}
	end := &filtered.links[len(filtered.links)-1]
	end.HasText, end.HasNotText, end.Has, end.HasNot = old.HasText, old.HasNotText, old.Has, old.HasNot
	if o.own && old.HasNotText == nil && old.Has == nil && old.HasNot == nil && match.ReadIntent(o.links[len(o.links)-1], "").Wording != "" {
		return []option{o, filtered}
	}
	return []option{filtered}
}
