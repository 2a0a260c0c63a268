package words

import (
	"slices"
	"strings"
)

type set []string

func setOf(list string) set { return strings.Fields(list) }

// in returns the first of the words that is in the set, or "".
func (s set) in(words []string) string {
	for _, word := range words {
		if slices.Contains(s, word) {
			return word
		}
	}
	return ""
}

// gluedIn reports whether a word of the set starts or ends a run of words, as in "activestep".
func (s set) gluedIn(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return !Known(name) && slices.ContainsFunc(s, func(word string) bool {
			return len(word) > 4 && (strings.HasPrefix(name, word) || strings.HasSuffix(name, word) && !strings.HasSuffix(name, "in"+word) && !strings.HasSuffix(name, "un"+word))
		})
	})
}

const (
	goAhead = "confirm ok okay yes continue proceed submit go done finish execute "
	keep    = "save apply update store "
	add     = "add create new insert invite "
	remove  = "delete remove discard erase trash destroy clear "
	backOut = "cancel dismiss abort back close no "
)

// opposites are words of interfaces that do or say the reverse of each other.
var opposites = pairs(
	goAhead+keep+add+"send pay buy order publish / "+backOut+"reset",
	keep+add+"restore edit keep / "+remove,
	"approve accept allow grant agree approved accepted allowed granted / reject decline deny refuse block revoke rejected declined denied blocked",
	"enable activate enabled active on / disable deactivate suspend disabled inactive suspended off",
	"start play resume run started running / stop pause end halt stopped paused",
	"next forward newer later / previous prev back backward older earlier",
	"first / last", "in login signin / out logout signout", "login signin / signup register", "up / down", "left / right",
	"show expand open reveal more shown / hide collapse close less fewer hidden closed",
	"import upload / export download", "ascending asc / descending desc", "increase increment plus / decrease decrement minus",
	"buy purchase / sell refund", "deposit credit / withdraw debit", "min minimum lowest / max maximum highest",
	"public / private", "join / leave", "include / exclude", "attach / detach", "undo / redo", "from start / until end",
	"apply confirm commit / revert undo rollback", "clear empty / fill populate", "invite admit hire / expel ban kick dismiss remove",
	"paid / unpaid refunded overdue due", "archive / restore", "send / recall retract", "start restart begin / finish", "lock / release", "grow enlarge / shrink", "mute / sound",
	"before / after", "new / old current", "online connected / offline", "true / false", "send sent / receive received",
	"success successful successfully succeeded saved complete completed valid passed / error failed failure invalid problem wrong danger warning",
)

func pairs(lines ...string) (all [][2]set) {
	for _, line := range lines {
		one, other, _ := strings.Cut(line, "/")
		all = append(all, [2]set{setOf(one), setOf(other)}, [2]set{setOf(other), setOf(one)})
	}
	return all
}

// actions are kinds of thing that a control does. Going from one kind to another is no rewording.
var actions = []set{
	setOf(keep), setOf(add + "issue raise"), setOf(remove + "void revoke"), setOf(backOut), setOf("edit change modify rename update"),
	setOf("copy duplicate clone"), setOf("print"), setOf("share send email"), setOf("archive"), setOf("download export"),
	setOf("upload import attach"), setOf("search find filter"), setOf("view open show details see preview"), setOf("reset clear"),
	setOf("refresh reload sync"), setOf("publish post"), setOf("refund"), setOf("help"),
}

// values are closed lists in which one word for another is other data, and never a rewording.
var values = []set{
	weekdays, months, setOf("today tomorrow yesterday"),
	setOf("usd eur gbp jpy chf cad aud cny inr dollars euros pounds"), setOf("mg g kg lb lbs oz"), setOf("mm cm m km ft mi miles"),
	setOf("kb mb gb tb"), setOf("am pm"), setOf("second minute hour day week month year"), setOf("seconds minutes hours days weeks months years"),
	setOf("hourly daily weekly monthly quarterly yearly"),
}

var (
	negations = setOf("not no never cannot t unable without nothing none")
	// qualifiers change what an action applies to, or how final it is.
	qualifiers = setOf("draft all everyone everything copy later only permanently anyway others template selected test")
	statuses   = setOf("error errors failed failure fail fails invalid denied forbidden unauthorized expired pending queued loading " +
		"refunded unpaid unavailable missing wrong oops sorry warning cancelled canceled declined rejected overdue retry partially soon almost processing")
	failures = setOf("error errors failed failure forbidden unauthorized unavailable oops exception unable wrong")
	filler   = setOf("a an the your my our this that these is are was were be been has have had to of for with and now please " +
		"you we it successfully here just")
	// padding is what a label may gain without saying anything new.
	padding = setOf("change changes page new item items address details detail form button link here more now again text field input " +
		"optional required list my go proceed get view show open enter type select choose step number name info information")
	// joiners bring in a second action, or another target.
	joiners = setOf("and then another other without instead every else")
	// selections are states that a selector picks an element by. A locator that drops one stops checking it.
	selections = []set{
		setOf("active current selected"), setOf("checked"), setOf("unchecked"), setOf("open opened expanded show shown"), setOf("closed collapsed"),
		setOf("asc ascending"), setOf("desc descending"), setOf("disabled"), setOf("done completed complete"), setOf("focused focus"),
		setOf("pressed"), setOf("playing"), setOf("paused"), setOf("muted"), setOf("highlighted"),
	}
)

var (
	forwards  = setOf(goAhead + "save send pay primary login signin")
	backwards = setOf(backOut + "keep clear reset")
)

// GoesAhead reports the words for a control that completes a form or dialog.
func GoesAhead(all []string) bool { return forwards.in(essence(all)) != "" }

// Assents reports a label that only says yes.
func Assents(label string) bool {
	return slices.Contains(setOf("yes ok okay confirm"), strings.ToLower(label))
}

// BacksOut reports the words for a control that leaves a form or dialog undone.
func BacksOut(all []string) bool { return backwards.in(all) != "" }

// TellsOfFailure reports whether a message says that something went wrong.
func TellsOfFailure(text string) bool {
	all := Split(text)
	return failures.in(all) != "" || slices.Contains(all, "not") && setOf("could found").in(all) != ""
}

// Negates reports whether a text says that something is not so.
func Negates(text string) bool { return negation(Split(text)) != "" }

// LostClaim returns a word, such as "confirmed", by which a text said how things stand, if it now has none such.
func LostClaim(old, now string) string {
	claims := func(word string) bool {
		return len(word) > 4 && strings.HasSuffix(word, "ed") || slices.Contains(setOf("free unlimited sent paid done complete success ready"), word)
	}
	before, after := Split(old), Split(now)
	if at := slices.IndexFunc(before, claims); at >= 0 && !slices.ContainsFunc(after, claims) && len(Novel(old, now)) == 0 && len(unmatched(before[at:at+1], after)) > 0 {
		return before[at]
	}
	return ""
}

// LostState returns a state, such as "active", that the old names pick by and the new ones do not.
func LostState(old, now []string) string {
	for _, state := range selections {
		if word := state.in(old); word != "" && state.in(now) == "" && !state.gluedIn(now) {
			return word
		}
	}
	return ""
}

// KeepsState reports whether some names say what the words for a state do.
func KeepsState(names, state []string) bool {
	if LostState(state, nil) != "" {
		return LostState(state, names) == ""
	}
	for _, tone := range tones {
		if tone.in(state) != "" && tone.in(names) != "" {
			return true
		}
	}
	numbers := slices.DeleteFunc(slices.Clone(state), func(word string) bool { return !Numeric(word) })
	return Covers(names, state) >= min(0.5, 1.5/float64(len(state))) && len(Without(numbers, names)) == 0
}

// NamesState reports words that plainly tell of a state, such as "invalid" or "pinned".
func NamesState(all []string) bool {
	participle := func(word string) bool {
		return len(word) > 4 && (strings.HasSuffix(word, "ed") || strings.HasPrefix(word, "un"))
	}
	return statuses.in(all) != "" || stateKind(all) >= 0 || slices.ContainsFunc(all, participle)
}

func stateKind(all []string) int {
	return slices.IndexFunc(slices.Concat(tones, selections), func(s set) bool { return s.in(all) != "" })
}

// OtherState reports whether the words for two states plainly mean different ones.
func OtherState(old, now []string) bool {
	change, _, _ := Compare(strings.Join(old, " "), strings.Join(now, " "))
	return change >= OtherStatus || stateKind(old) >= 0 && stateKind(now) >= 0 && stateKind(old) != stateKind(now)
}

var (
	tones   = []set{setOf("error invalid danger negative red"), setOf("success valid positive green ok"), setOf("warning warn"), setOf("loading busy")}
	showing = setOf("in show shown open opened visible fade")
)

// OtherTone returns the words by which old names say error, success or warning, and new ones say something else.
func OtherTone(old, now []string) (was, is string) {
	all := append(slices.Clone(tones[:3]), setOf("info"))
	for _, tone := range all {
		for _, other := range all {
			if tone.in(old) != "" && tone.in(now) == "" && other.in(now) != "" && other.in(old) == "" {
				return tone.in(old), other.in(now)
			}
		}
	}
	return "", ""
}

// TellsOfShowing reports the words for a state that says only that an element is on view.
func TellsOfShowing(state []string) bool { return showing.in(state) != "" }

// Opposed returns a word of old and a word of now that mean the reverse of each other, if there are any.
func Opposed(old, now []string) (string, string) {
	gone, come := Without(old, now), Without(now, old)
	for _, pair := range opposites {
		// Where a word of the same side remains, as in "Save" to "Save and close", the meaning has not turned.
		if was, is := pair[0].in(gone), pair[1].in(come); was != "" && is != "" && pair[0].in(now) == "" && pair[1].in(old) == "" {
			return was, is
		}
	}
	for _, was := range gone {
		for _, is := range come {
			for _, prefix := range []string{"un", "de", "dis", "in", "non"} {
				if is == prefix+was || was == prefix+is {
					return was, is
				}
			}
		}
	}
	return "", ""
}
