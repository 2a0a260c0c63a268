package fediff

import (
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/words"
)

// RequestChange says, as a clause, how the diff changes the arguments of the call that sends a request to a path, or returns "".
func (d *Diff) RequestChange(path string) string {
	segments := slices.DeleteFunc(strings.Split(path, "/"), func(s string) bool { return s == "" || s == "api" || words.Numeric(s) })
	if d == nil || len(segments) == 0 {
		return ""
	}
	var old, now []string
	for _, b := range d.blocks {
		old, now = append(old, callsTo(segments, b.removed)...), append(now, callsTo(segments, b.added)...)
	}
	unlike := func(among []string) func(string) bool {
		return func(call string) bool {
			return !slices.ContainsFunc(among, func(other string) bool { return slices.Equal(meaning(call), meaning(other)) })
		}
	}
	if was, is := slices.IndexFunc(old, unlike(now)), slices.IndexFunc(now, unlike(old)); was >= 0 && is >= 0 {
		return "changes that request " + difference(old[was], now[is])
	}
	return ""
}

// callsTo returns the arguments, from the path on, of the calls that name each of a path's segments.
func callsTo(segments []string, pieces []*piece) (calls []string) {
	for _, p := range pieces {
		at := strings.Index(p.text, "/"+segments[0])
		if at < 0 || !strings.Contains(p.text[:at], "(") {
			continue
		}
		call, depth := p.text[at:], 1
		for i, r := range call {
			if depth += nesting(r, '(', ')'); depth == 0 {
				call = call[:i]
				break
			}
		}
		path := strings.FieldsFunc(call[:max(0, strings.IndexAny(call, "'\"`"))], func(r rune) bool { return r == '/' })
		if slices.Equal(slices.DeleteFunc(path, func(s string) bool { return s == "api" || strings.Contains(s, "{") }), segments) {
			calls = append(calls, call)
		}
	}
	return calls
}
