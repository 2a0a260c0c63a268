package verdict

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/match"
	"github.com/darn-dev/darn/triage/words"
)

func sameCall(a, b *baseline.Request) bool {
	return a.Method == b.Method && SamePlace(a.Place, b.Place) && a.Operation() == b.Operation()
}

// since returns the requests from an action on. A debounced one may fall after the next action in either run.
func since(trail *baseline.Trail, step int, like *baseline.Request) []*baseline.Request {
	return slices.DeleteFunc(slices.Clone(trail.Requests), func(r *baseline.Request) bool { return r.After < step || !sameCall(r, like) })
}

// isDeed reports a write of the baseline that followed an action of the test, and not the mere opening of a page.
func (run Run) isDeed(sent *baseline.Request) bool {
	return sent.Write && sent.Status > 0 && sent.After >= 0 && sent.After < len(run.Old.Steps) && run.Old.Steps[sent.After].Call != probe.Goto
}

// otherWrites compares the writes of the steps that needed no repair. A checkbox that was renamed and also broken
// shows only in what the form's old button sends.
func (run Run) otherWrites() (lapses []lapse) {
	if run.Old == nil {
		return nil
	}
	for _, sent := range run.Old.Requests {
		if !run.isDeed(sent) || slices.ContainsFunc(run.Repairs, func(r Repair) bool { return r.OldStep == sent.After }) {
			continue
		}
		// How often a page saves by itself depends on timing. What it saves last does not.
		switch like, again := since(run.Old, -1, sent), since(run.Now, -1, sent); {
		case len(again) == 0:
			lapses = append(lapses, lapse{Objection{Doubt, "no longer sends " + sent.String()}, sent.After, sent.Place})
		case len(again) == len(like) || sent == like[len(like)-1]:
			lapses = append(lapses, run.compare(sent, again)...)
		}
	}
	return lapses
}

// compare returns how a request of the baseline differs from its repeats, unless one of them is the same.
func (run Run) compare(sent *baseline.Request, again []*baseline.Request) (first []lapse) {
	for _, r := range again {
		differences := run.differences(sent, r)
		if len(differences) == 0 {
			return nil
		}
		if first == nil {
			first = differences
		}
	}
	return first
}

// differences lists what a request does otherwise than on the baseline. A new field is no fault, and a longer list is.
func (run Run) differences(old, now *baseline.Request) (all []lapse) {
	add := func(weight Weight, clue, format string, args ...any) {
		all = append(all, lapse{Objection{weight, "sends " + now.String() + fmt.Sprintf(format, args...)}, old.After, clue})
	}
	if now.Status >= 400 && now.Status < 500 && old.Status > 0 && old.Status < 400 {
		add(Broken, "", ", which now answers %d", now.Status)
	}
	if weight, other := run.otherEntry(old.Place, now.Place, old.After); other {
		add(weight, "", ", and on the baseline it sent %s", old)
	}
	for _, name := range slices.Sorted(maps.Keys(old.Fields)) {
		was := old.Fields[name]
		is, present := now.Fields[name]
		if !present && was != "" {
			add(Broken, name+" "+was, " without %s", page.Quote(name))
		} else if weight, other := run.otherValue(name, was, is, old.After); other {
			add(weight, name+" "+was, " with %s as %s, and on the baseline it was %s", page.Quote(name), page.Quote(is), page.Quote(was))
		}
	}
	had, longer := lengths(old), lengths(now)
	for _, list := range slices.Sorted(maps.Keys(had)) {
		if has := longer[list]; has > had[list] && len(old.Fields) < baseline.MaxFields {
			add(Broken, list, " with %d entries in %s, and on the baseline it had %d", has, page.Quote(list), had[list])
		}
	}
	return all
}

var entryName = regexp.MustCompile(`^([^\[]*)\[(\d+)\]`)

// lengths returns how many entries each list in a request has.
func lengths(r *baseline.Request) map[string]int {
	all := map[string]int{}
	for name, value := range r.Fields {
		if parts := entryName.FindStringSubmatch(name); parts != nil {
			index, _ := strconv.Atoi(parts[2])
			all[parts[1]] = max(all[parts[1]], index+int(match.OneIf(value != "")))
		}
	}
	return all
}

// The last word of a field's name says what kind of value it holds.
var (
	keyNames      = strings.Fields("id ids uuid guid key ref no number sku")
	counterNames  = strings.Fields("version revision rev seq sequence nonce etag")
	stampNames    = strings.Fields("at ts timestamp created updated modified")
	measuredNames = strings.Fields("time duration elapsed ms millis took latency")

	longRun = regexp.MustCompile(`\d{3}`)
)

// otherValue reports whether a field's value differs by more than any two runs would.
func (run Run) otherValue(name, was, is string, oldStep int) (Weight, bool) {
	named := func(names []string) bool {
		all := words.SplitName(name)
		return len(all) > 0 && slices.Contains(names, all[len(all)-1])
	}
	a, errA := strconv.ParseFloat(was, 64)
	b, errB := strconv.ParseFloat(is, 64)
	then, now := moment(was), moment(is)
	switch figures := errA == nil && errB == nil; {
	case was == is || figures && a == b:
		return Broken, false
	case is == "":
		return Broken, true
	case was == baseline.Withheld || is == baseline.Withheld || run.isFresh(is):
		return Broken, false
	case was == "":
		return Broken, true
	case named(counterNames) || named(stampNames) && words.HasNumber(was) && words.HasNumber(is):
		return Broken, false
	case !then.IsZero() && !now.IsZero():
		return run.otherMoment(then, now)
	case strings.HasPrefix(was, "http") && strings.HasPrefix(is, "http"):
		return Broken, !SamePlace(baseline.Place(was), baseline.Place(is)) // the deployments have their own origins
	case figures && named(measuredNames):
		return Broken, math.Mod(a, 5) == 0 && math.Mod(b, 5) == 0 && max(a, b) < 1000 // a length that people choose is round
	case figures && hasLongFraction(a) && hasLongFraction(b):
		return Broken, math.Abs(a) > 1 && math.Abs(a-b) > math.Abs(a)/100
	case figures && !named(keyNames):
		return Broken, a != math.Trunc(a) || a < 1e5 || math.Floor(math.Log10(a)) != math.Floor(math.Log10(b)) || run.Keys.holds(was)
	case named(keyNames) && SamePlace(was, is), baseline.Mask(was) == baseline.Mask(is) && longRun.MatchString(was), len(was) >= 8 && SamePlace(was, is) && !strings.Contains(was, " "):
		return run.otherKey(was, is, oldStep)
	}
	return Broken, true
}

// hasLongFraction reports a number that was measured or drawn at random, as no price or quantity is.
func hasLongFraction(number float64) bool {
	return math.Abs(number*1e4-math.Round(number*1e4)) > 1e-6
}

// isFresh reports whether a value holds a text that the test makes up anew for each run.
func (run Run) isFresh(value string) bool {
	bare := func(text string) string { return strings.Join(words.Split(text), "") }
	return slices.ContainsFunc(run.Entered, func(text string) bool {
		return bare(text) != "" && strings.Contains(bare(value), bare(text)) && !slices.ContainsFunc(run.Old.Requests, func(sent *baseline.Request) bool {
			return slices.ContainsFunc(slices.Collect(maps.Values(sent.Fields)), func(was string) bool {
				// A short number may lie in any other by chance.
				return bare(was) == bare(text) || len(bare(text)) > 1 && strings.HasPrefix(bare(was), bare(text)) || len(bare(text)) > 4 && strings.Contains(bare(was), bare(text))
			})
		})
	})
}

// moment reads a date or a time, as text or as a count since 1970. It returns zero for anything else.
func moment(value string) time.Time {
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly, "01/02/2006", "02/01/2006", "02.01.2006"} {
		if at, err := time.Parse(layout, value); err == nil {
			return at
		}
	}
	switch count, _ := strconv.ParseFloat(value, 64); {
	case count > 1e12 && count < 3e12:
		return time.UnixMilli(int64(count))
	case count > 1e9 && count < 3e9:
		return time.Unix(int64(count), 0)
	}
	return time.Time{}
}

// otherMoment reports whether a date has moved by more than the calendar has between the two runs.
func (run Run) otherMoment(was, is time.Time) (Weight, bool) {
	const slack, month = 10 * time.Minute, 32 * 24 * time.Hour
	shift, elapsed := is.Sub(was), run.Now.Began.Sub(run.Old.Began)
	sameDay := func(zone *time.Location) bool {
		return run.Old.Began.In(zone).Format(time.DateOnly) == run.Now.Began.In(zone).Format(time.DateOnly)
	}
	switch {
	case shift == 0:
		return Broken, false
	case run.Old.Began.IsZero():
		return Doubt, shift < 0
	case sameDay(time.UTC) && sameDay(time.Local):
		return Broken, (shift - elapsed).Abs() > slack
	}
	return Doubt, shift < 0 || shift > elapsed+month // "the first of next month" leaps
}
