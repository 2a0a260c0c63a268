package verdict

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
)

// Keys tells the id of another entry from one that each deployment, or each run, makes for itself. A button that was
// renamed and now acts on the next row sends the same request but for that.
type Keys struct {
	kept, fresh []string // shown around the test's elements in both runs, and in this one alone
	rows        int      // the length of the longest list in which the test acted on the very same entry
	// Seeded means that the test has called the API itself, perhaps to make its own entries.
	Seeded bool
}

var (
	keySyntax    = regexp.MustCompile(`[\w-]*\d[\w-]*`)
	digits       = regexp.MustCompile(`\d+`)
	keyAttribute = regexp.MustCompile(`(?i)^(id|href|action|value|data-.*(id|key|sku))$`)
)

// Note learns from one action, on the baseline and now.
func (k *Keys) Note(before, now Sighting) {
	if len(before.Found()) != 1 || len(now.Found()) != 1 {
		return
	}
	old := keysAround(before)
	for _, key := range keysAround(now) {
		if slices.Contains(old, key) {
			k.kept = append(k.kept, key)
		} else {
			k.fresh = append(k.fresh, key)
		}
	}
	was, is := match.Record(before.Found()[0]), match.Record(now.Found()[0])
	if was != nil && is != nil && len(was.Kids) > 0 && len(is.Kids) > 0 && was.Kids[0].Text == is.Kids[0].Text && len(match.Peers(was)) == len(match.Peers(is)) {
		k.rows = max(k.rows, len(match.Peers(is)))
	}
}

// keysAround returns the ids that the address, an element and its row show.
func keysAround(s Sighting) (keys []string) {
	add := func(text string, shortest int) {
		keys = append(keys, slices.DeleteFunc(slices.Concat(keySyntax.FindAllString(text, -1), digits.FindAllString(text, -1)), func(key string) bool { return len(key) < shortest })...)
	}
	add(s.Place, 1)
	e := s.Found()[0]
	around := []*page.Element{e}
	if record := match.Record(e); record != nil {
		add(record.Text, 3) // a shorter number may be a quantity
		around = s.Page.Elements[record.Index:record.End]
	}
	for _, part := range around {
		for name, value := range part.Attrs {
			if keyAttribute.MatchString(name) {
				add(value, 1)
			}
		}
	}
	return keys
}

func (k Keys) holds(key string) bool { return slices.Contains(k.kept, key) }

// otherKey reports whether an id names another entry than it did on the baseline.
func (run Run) otherKey(was, is string, oldStep int) (Weight, bool) {
	switch {
	case was == is || slices.Contains(run.Keys.fresh, is):
		return Broken, false
	case run.Keys.holds(was):
		return Broken, true
	}
	// Where the page shows no id, a neighbour's is suspect unless the test has made entries of its own.
	makes := func(sent *baseline.Request) bool { return sent.Makes() && sent.After < oldStep }
	a, errA := strconv.Atoi(digits.FindString(was))
	b, errB := strconv.Atoi(digits.FindString(is))
	near := errA == nil && errB == nil && max(a-b, b-a) < run.Keys.rows && digits.ReplaceAllString(was, "") == digits.ReplaceAllString(is, "")
	return Doubt, near && !run.Keys.Seeded && !slices.ContainsFunc(run.Old.Requests, makes)
}

// otherEntry is otherKey for the ids in two paths that are otherwise the same.
func (run Run) otherEntry(was, is string, oldStep int) (Weight, bool) {
	if old, now := strings.Split(was, "/"), strings.Split(is, "/"); SamePlace(was, is) {
		for i := range min(len(old), len(now)) {
			if weight, other := run.otherKey(old[i], now[i], oldStep); other {
				return weight, true
			}
		}
	}
	return Broken, false
}
