// Package words compares short texts: how alike they are, and whether they still mean the same.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// Split returns the lower-case words of a text. Punctuation and case carry no meaning here.
func Split(text string) []string { return split(text, false) }

// SplitName also splits an identifier where its case changes, and leaves out its numbers.
func SplitName(name string) []string {
	return slices.DeleteFunc(split(name, true), Numeric)
}

// SplitNumbered is SplitName with the numbers kept.
func SplitNumbered(name string) []string { return split(name, true) }

func split(text string, atCase bool) []string {
	var found []string
	start, previous := -1, rune(0)
	end := func(at int) {
		if start >= 0 {
			found = append(found, strings.ToLower(text[start:at]))
		}
		start = -1
	}
	for i, r := range text {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			end(i)
		case r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			end(i) // these scripts have no spaces, so each sign counts as a word
			found = append(found, string(r))
		case start < 0:
			start = i
		case atCase && unicode.IsUpper(r) && unicode.IsLower(previous):
			end(i)
			start = i
		}
		previous = r
	}
	end(len(text))
	return found
}

// Numeric reports whether a word holds a digit.
func Numeric(word string) bool { return strings.ContainsAny(word, "0123456789") }

// Same reports whether two texts have the same words, and have any.
func Same(a, b string) bool {
	split := Split(a)
	return len(split) > 0 && slices.Equal(split, Split(b))
}

// Likeness of two lists of words, from 0 to 1. Only equal lists reach 1.
func Likeness(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	if slices.Equal(a, b) {
		return 1
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0.0
	for _, word := range a {
		best := 0.0
		for _, other := range b {
			if best = max(best, wordLikeness(word, other)); best == 1 {
				break
			}
		}
		shared += best
	}
	return 0.55*2*shared/float64(len(a)+len(b)) + 0.35*shared/float64(len(a))
}

func wordLikeness(a, b string) float64 {
	switch {
	case a == b:
		return 1
	case a[0] <= '9' && b[0] <= '9':
		return 0.5 // generated numbers differ from run to run
	case a[0] <= '9' || b[0] <= '9':
	case a[0] == b[0] && min(len(a), len(b)) >= 4 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a) || slip(a, b)):
		return 0.8
	case len(a) < 14 && len(b) < 14 && synonymous(a, b):
		return 0.8
	}
	return 0
}

// Covers reports how much of wanted is among have, from 0 to 1.
func Covers(have, wanted []string) float64 {
	found := 0.0
	for _, word := range wanted {
		best := 0.0
		for _, other := range have {
			if !Numeric(word) || word == other {
				best = max(best, wordLikeness(word, other))
			}
		}
		found += best
	}
	return found / float64(max(1, len(wanted)))
}

// Without returns the words of a that b lacks.
func Without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}

// slip reports whether one word is the other with a letter added, dropped or changed, or two swapped.
func slip(a, b string) bool {
	if d := len(a) - len(b); a == b || d > 3 || d < -3 {
		return false
	}
	x, y := []rune(a), []rune(b)
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return len(x) <= 1 && len(y) <= 1 || len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
}
