package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Change is how a text differs from what it was.
type Change int

// The kinds of change. Those from Lost on mean that the page is wrong or that this is another thing.
const (
	Unchanged   Change = iota
	Corrected          // a misspelling is gone
	Rephrased          // the same words that matter, or more or fewer of them
	Swapped            // one word of several is another
	Reworded           // other words, with no sign of another meaning
	NearMiss           // one letter apart, and no telling which is right
	OtherAction        // a verb of another kind, or another reach
	OtherStatus
	OtherValue // another day, unit or currency
	OtherNumber
	Lost
	Misspelt
	Garbled // a message key, a template or a missing value shows through
	Opposite
)

var (
	rawKey    = regexp.MustCompile(`^[\w-]*[a-zA-Z]([.:][a-zA-Z][\w-]*)+$|^[a-zA-Z]+(_[a-zA-Z0-9]+)+$|^[a-z]+([A-Z][a-z]+)+$`)
	rawInside = regexp.MustCompile(`\b(undefined|null|NaN|Invalid Date)\b|\[object \w+\]|\{\{|\}\}|[$%]?\{\w+\}|%[sd]\b|&#?\w+;|�|Ã.|â€|(?i:missing translation|translation missing|lorem ipsum)|\b[a-z]+\.[a-z]+[_.][a-z_.]+\b|</?[a-z]+>|\?\?\w|\?\?\?|^__\w+|^\[[\w.]+\]$|\b(TODO|TBD|FIXME)\b|^(?i:x{3,}|button|label|placeholder)$`)
	number    = regexp.MustCompile(`-?[$€£¥]?\d+(?:[.,]\d+)*%?`)
)

// Garbage reports whether a text shows a message key, a template or a missing value.
func Garbage(text string) bool {
	return rawKey.MatchString(strings.Trim(text, " :*?!#[]()0123456789")) || rawInside.MatchString(text)
}

// Compare says how a label or message changed, and names the words that show it.
func Compare(old, now string) (change Change, was, is string) {
	before, after := Split(old), Split(now)
	switch {
	case old == now || SameDate(old, now):
		return Unchanged, "", ""
	case Garbage(now) && !Garbage(old) && !strings.Contains(old, now):
		return Garbled, old, now
	case len(after) == 0 && len(before) > 0, now == "" && !strings.ContainsFunc(old, isGlyph):
		return Lost, old, ""
	}
	if was, is := Opposed(before, after); was != "" {
		return Opposite, was, is
	}
	gone, come := Without(before, after), Without(after, before)
	spelling, was, is := respelling(gone, come)
	if spelling == Misspelt {
		return spelling, was, is
	}
	if was, is := negation(before), negation(after); (was == "") != (is == "") && len(gone) < len(before) {
		return Opposite, was, is
	}
	if was, is := numbers(old), numbers(now); was != is && was != "" && is != "" {
		return OtherNumber, was, is
	}
	for _, list := range values {
		if was, is := list.in(gone), list.in(come); was != "" && is != "" && was+"s" != is && is+"s" != was {
			return OtherValue, was, is
		}
	}
	if slices.Equal(before, after) || strings.Join(before, "") == strings.Join(after, "") {
		return Unchanged, "", ""
	}
	if spelling != Unchanged && len(gone) == 1 && len(come) == 1 {
		return spelling, was, is
	}
	for _, word := range come {
		if meant := meantFor(word); meant != "" && slices.ContainsFunc(before, Known) {
			return NearMiss, meant, word
		}
	}
	a, b := essence(before), essence(after)
	lost, gained := unmatched(a, b), unmatched(b, a)
	if len(lost)+len(gained) == 0 && len(a) > 0 && joiners.in(come) == "" {
		return Rephrased, "", ""
	}
	if joiner := joiners.in(come); joiner != "" && len(come) > 1 || len(lost) == 0 && len(slices.DeleteFunc(Without(gained, padding), Numeric)) > 2 {
		return OtherAction, "", joiner
	}
	if was, is := statuses.in(gone), statuses.in(come); was != "" || is != "" {
		return OtherStatus, was, is
	}
	if was, is := otherAction(before, after); was != "" || is != "" {
		return OtherAction, was, is
	}
	switch {
	case len(a) > 0 && len(b) > 0 && (len(lost) == 0 || len(gained) == 0):
		return Rephrased, "", ""
	case len(a) > 1 && len(lost) == 1 && len(gained) == 1 && slices.Index(a, lost[0]) == slices.Index(b, gained[0]):
		return Swapped, lost[0], gained[0]
	}
	return Reworded, "", ""
}

// SameObject reports whether two labels differ in their first word alone, which in a command is its verb.
func SameObject(old, now string) bool {
	a, b := essence(Split(old)), essence(Split(now))
	return len(a) > 1 && len(b) > 1 && slices.Equal(a[1:], b[1:])
}

// isGlyph reports a sign of an icon font, which never was a name.
func isGlyph(r rune) bool { return unicode.Is(unicode.Co, r) }

// negation leaves out a last "no", which stands for a number.
func negation(all []string) string {
	if n := len(all); n > 1 && all[n-1] == "no" {
		all = all[:n-1]
	}
	return negations.in(all)
}

// HasNumber reports whether a text holds a number.
func HasNumber(text string) bool { return numbers(text) != "" }

func numbers(text string) string {
	return strings.Join(number.FindAllString(text, -1), " ")
}

// respelling finds a word that changed by a slip of the finger, and says on which side the slip is.
func respelling(gone, come []string) (change Change, was, is string) {
	for _, old := range gone {
		for _, now := range come {
			if !slip(old, now) || max(len(old), len(now)) < 3 || Numeric(old+now) || !unicode.IsLetter([]rune(old)[0]) {
				continue
			}
			switch knew, knows := Known(old), Known(now); {
			case now == old+"s" || old == now+"s" && knows || knew && knows && stem(old) == stem(now):
			case knew && !knows:
				return Misspelt, old, now
			case knows && !knew:
				change, was, is = Corrected, old, now
			default:
				change, was, is = NearMiss, old, now
			}
		}
	}
	return change, was, is
}

func otherAction(before, after []string) (was, is string) {
	if was, is := qualifiers.in(Without(before, after)), qualifiers.in(Without(after, before)); is != "" || was == "draft" {
		if !slices.ContainsFunc(actions, func(kind set) bool { return slices.Contains(kind, is) && kind.in(before) != "" }) {
			return was, is
		}
	}
	for _, kind := range actions {
		old, now := kind.in(before), kind.in(after)
		if old != "" && now != "" {
			return "", ""
		}
		was, is = max(was, old), max(is, now)
	}
	// A plain "Save" may well become "Create invoice", but nothing harmless becomes "Delete".
	saves := func(word string) bool { return slices.Contains(setOf(keep+add+"send publish post"), word) }
	if was == "" || is == "" || saves(was) && saves(is) {
		return "", ""
	}
	return was, is
}

var (
	properName = regexp.MustCompile(`\S+@\S+|\p{Lu}\p{Ll}+`)
	looseEnd   = regexp.MustCompile(`(?i)([,:#($€£¥–—-]|\b(for|to|of|by|from|as|with|at))[\s.!?)]*$`)
)

// LostName returns a name, such as a person's, that a text no longer has. A page fills such words in from its data.
func LostName(old, now string) string {
	plain := func(word string) bool { return unicode.IsLower([]rune(word)[0]) && !slices.Contains(filler, word) }
	foreign := func(name string) bool { return !Known(strings.ToLower(name)) }
	names := properName.FindAllString(old, -1)
	// Where every word has its capital, only the dictionary tells names from the rest.
	telling := slices.ContainsFunc(strings.Fields(old), plain) || slices.ContainsFunc(names, foreign)
	for _, name := range names {
		before, _, _ := strings.Cut(old, name)
		opens := before == "" || strings.ContainsAny(before[max(0, len(before)-2):], ".!?")
		if !strings.Contains(strings.ToLower(now), strings.ToLower(name)) && (foreign(name) || telling && !opens) {
			return name
		}
	}
	return ""
}

// BreaksOff reports whether a text now ends where a value should follow, as "Welcome back," does.
func BreaksOff(old, now string) bool {
	if stump := strings.TrimRight(now, ".…"); strings.HasSuffix(now, "…") || strings.HasSuffix(now, "...") {
		return strings.HasPrefix(old, stump) && len(Without(Split(stump), Split(old))) > 0 // cut inside a word
	}
	return len(Split(now)) < len(Split(old)) && looseEnd.MatchString(now) && strings.HasPrefix(old, strings.TrimRight(now, " .!?)"))
}

// OtherLanguage reports whether an English text has become one without a word of English.
func OtherLanguage(old, now string) bool {
	was, is := slices.DeleteFunc(Split(old), Numeric), slices.DeleteFunc(Split(now), Numeric)
	unknown := func(word string) bool { return !Known(word) }
	return len(was) > 0 && !slices.ContainsFunc(was, unknown) && !slices.ContainsFunc(is, Known) &&
		(len(is) > 1 || strings.ContainsFunc(now, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }))
}
