package words

import (
	"regexp"
	"slices"
	"strings"
)

var (
	weekdays  = setOf("monday tuesday wednesday thursday friday saturday sunday")
	months    = setOf("january february march april may june july august september october november december")
	dayOrYear = regexp.MustCompile(`^0*(\d{1,2}|\d{4})(?:st|nd|rd|th)?$`)
)

// date returns the month and the numbers of a text that names a day, and its other words but for the weekday.
func date(text string) (parts, rest []string) {
	named := func(word string, among set) int {
		return slices.IndexFunc(among, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) })
	}
	dated := false
	for _, word := range Split(text) {
		if number := dayOrYear.FindStringSubmatch(word); number != nil {
			parts = append(parts, number[1])
		} else if at := named(word, months); at >= 0 {
			parts, dated = append(parts, months[at]), true
		} else if named(word, weekdays) < 0 {
			rest = append(rest, word)
		}
	}
	if slices.Sort(parts); !dated || len(parts) < 2 {
		return nil, nil
	}
	return parts, Without(rest, setOf("choose select today selected of the"))
}

// SameDate reports two texts that differ only in how they write a date, as "Sat May 03" and "Saturday, 3rd May" do.
func SameDate(a, b string) bool {
	if len(a) > 80 || len(b) > 80 || !Numeric(a) || !Numeric(b) {
		return false
	}
	one, oneRest := date(a)
	other, otherRest := date(b)
	return one != nil && slices.Equal(one, other) && slices.Equal(oneRest, otherRest)
}
