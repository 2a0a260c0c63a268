package mutation

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The lists are model-labelled. Groups are set apart by ";" or a line end, and their members by ",".

// sameActions are whole names of controls that do the same.
var sameActions = groups(`
ok, okay, got it; cancel, never mind, dismiss; close, dismiss; close this dialog, close dialog, dismiss dialog
save, save changes; submit, send; next, continue, next step; previous, prev, back, go back; complete, finish, done
yes, yes please; no, no thanks; confirm, yes confirm; edit, modify, change; delete, remove; add, add new, create, new
search, find; filter, filter results; clear, reset; refresh, reload; retry, try again; help, get help; more, show more, see more
view, show, open; details, view details, more info; home, start page; execute, run, send request; try it out, try it, test it
authorize, authenticate; apply, apply changes; copy, copy to clipboard; first, first page; last, last page; start, begin, get started
undo, revert; print, print page; preview, show preview; upload, upload file; download, download file; link, hyperlink, insert link
image, picture, insert image; bold, bold text; italic, italics; underline, underlined; menu, main menu; skip, skip this step`)

// sameVerbs can stand for one another at the start of a control's name.
var sameVerbs = groups(`
delete, remove; add, create, new; edit, modify, change, update; show, view, display, see; send, submit; search, find, look up
choose, select, pick; start, begin; finish, complete; close, dismiss; clear, reset; download, export; buy, purchase; upload, attach
sign in, log in, login; sign out, log out, logout; sign up, register; enable, turn on, activate; disable, turn off, deactivate
expand, unfold; collapse, fold; run, execute; refresh, reload; go to, open; copy, duplicate; verify, check; contact, get in touch with`)

// sameWords can stand for one another anywhere.
var sameWords = groups(`
email, e-mail, email address; phone, telephone; settings, preferences; customer, client; customers, clients; first name, given name
last name, surname, family name; full name, your name; username, user name; zip, postal code, postcode; company, organization, organisation
quantity, qty; amount, sum; comment, remark; comments, remarks; note, memo; photo, picture, image; cart, basket; info, information
description, summary; overview, summary; dashboard, overview; entries, records, rows; entry, record; items, entries; showing, displaying
please enter, enter, type in; please select, please choose; is required, is mandatory, must be filled in; required, mandatory; invalid, not valid
has been, was; have been, were; cannot, can't, can not; do not, don't; will not, won't; you are, you're; could not, couldn't
thank you, thanks; are you sure, are you certain; successfully saved, saved; deleted, removed; created, added; updated, changed
sent, submitted; completed, finished; error, problem; colour, color; cancelled, canceled; favourite, favorite; staff, employees
team members, teammates; members, people; parameters, params; response, reply; responses, replies; example, sample; survey, questionnaire
per page, on each page; no results, no matches; not found, could not be found; city, town; begin, start; choose, select; job title, position
price, cost; salary, pay; office, location; documentation, docs; message, msg; number, no.; frequently, often; help, assistance
task, to-do; tasks, to-dos; invoice, bill; invoices, bills; feedback, opinion; about, regarding; welcome, hello; need, require`)

// opposites pair the first member of a group with each of the others.
var opposites = groups(`
save, discard, don't save; add, remove, delete; create, delete, destroy; new, delete; edit, delete; open, close; show, hide; view, hide
next, previous, back; continue, go back, stop; first, last; yes, no; ok, cancel; confirm, cancel, abort; submit, cancel, withdraw
accept, decline, reject; approve, reject, deny; allow, block, deny; enable, disable; activate, deactivate; start, stop; pause, resume
sign in, sign out; log in, log out; login, logout; subscribe, unsubscribe; lock, unlock; expand, collapse; upload, download; import, export
send, recall; complete, abandon, restart; finish, restart; apply, reset, revert; select, deselect; check, uncheck; publish, unpublish
archive, restore; delete, restore, keep; remove, keep; upgrade, downgrade; increase, decrease; more, less, fewer; ascending, descending
undo, redo; indent, outdent; join, leave; invite, expel; pay, refund; buy, sell; connect, disconnect; authorize, revoke; execute, abort
agree, disagree; include, exclude; on, off; up, down; left, right; minimum, maximum; oldest, newest; cancel, proceed; clear, fill`)

// statuses are words that report different states.
var statuses = groups(`
paid, unpaid, overdue, refunded; active, inactive, suspended; open, closed; pending, approved, rejected; success, failure; saved, not saved
sent, not sent; deleted, not deleted, restored; added, removed; created, rejected; completed, failed; done, failed; enabled, disabled
valid, invalid; available, unavailable, sold out; required, optional; online, offline; draft, published; true, false; high, low
monthly, yearly; is, is not; was, was not; has been, has not been; can, cannot; will, will not; all, no; thank you, sorry; asc, desc
january, march, june, october; monday, friday; london, tokyo, paris; usd, eur; admin, viewer; good, poor; updated, not updated`)

var (
	verbs        = list("add, apply, archive, cancel, clear, complete, confirm, copy, create, delete, download, edit, execute, export, invite, pay, remove, reset, save, send, submit, update, upload")
	qualifiers   = list("all, for everyone, and delete, and sign out, as template, in another account, later, and notify all users, for all projects")
	otherObjects = list("workspace, API key, webhook, coupon, backup, everything, calendar, licence")
	otherActions = list(`Share, Print, Archive, Duplicate, Report abuse, Upgrade plan, Subscribe, Rate us, Follow, Translate, Pin to top, Book a demo,
		Careers, Merge, Transfer ownership, Mute, Snooze, Donate, Compare, Request access, Escalate, Publish, Scan QR code, What's new`)
	otherFields   = list("Coupon code, VAT number, Fax, Referral source, Nickname, Twitter handle, Badge number, IBAN, Time zone, Licence plate, Shoe size")
	otherChoices  = list("Share my data with partners, Gift wrap, Dark mode, Join the beta, Express delivery, Prefer not to say, Auto-renew")
	otherHeadings = list("Access denied, Page not found, Scheduled maintenance, Careers, Release notes, Your trial has ended, Cookie policy, Integrations")
	otherTexts    = list(`Something went wrong, Your session has expired, We use cookies, Nothing to see yet, This feature is coming soon,
		You do not have permission, Upgrade to unlock this, Loading, Service unavailable, Follow us for news`)
)

func list(text string) []string {
	members := strings.Split(text, ",")
	for i, member := range members {
		members[i] = strings.TrimSpace(member)
	}
	return members
}

func groups(text string) (all [][]string) {
	for _, group := range strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		all = append(all, list(group))
	}
	return all
}

// synonymsOf lists other ways of saying a phrase, which may be the name of an action.
func synonymsOf(phrase string, action bool) []string {
	others := swapWords(phrase, sameWords)
	if !action {
		return others
	}
	for _, group := range sameActions {
		if slices.Contains(group, strings.ToLower(phrase)) {
			others = append(others, swapWords(phrase, [][]string{group})...)
		}
	}
	if indexWords(phrase, "to") > 0 {
		return others // "Add to list" takes no other verb
	}
	for _, group := range sameVerbs {
		if slices.ContainsFunc(group, func(verb string) bool { return indexWords(phrase, verb) == 0 }) {
			others = append(others, swapWords(phrase, [][]string{group})...)
		}
	}
	return others
}

func oppositesOf(phrase string) (others []string) {
	if len(strings.Fields(phrase)) > 5 {
		return nil // one word turned round in a long sentence may only make nonsense
	}
	for _, group := range opposites {
		for _, other := range group[1:] {
			others = append(others, swapWords(phrase, [][]string{{group[0], other}})...)
		}
	}
	return others
}

// swapWords lists the phrases in which the longest member of a group has given way to another.
func swapWords(phrase string, among [][]string) (others []string) {
	for _, group := range among {
		at, found := -1, ""
		for _, member := range group {
			if i := indexWords(phrase, member); i >= 0 && len(member) > len(found) {
				at, found = i, member
			}
		}
		for _, other := range group {
			if at < 0 || other == found {
				continue
			}
			if unicode.IsUpper(rune(phrase[at])) {
				other = upperFirst(other)
			}
			others = append(others, phrase[:at]+other+phrase[at+len(found):])
		}
	}
	return others
}

// indexWords finds whole words in any case, and not within an address or a path.
func indexWords(phrase, words string) int {
	for at := 0; at+len(words) <= len(phrase); at++ {
		end := at + len(words)
		if (at == 0 || phrase[at-1] == ' ') && strings.EqualFold(phrase[at:end], words) && (end == len(phrase) || strings.IndexByte(" ,:!?", phrase[end]) >= 0) {
			return at
		}
	}
	return -1
}

var word = regexp.MustCompile(`[a-z]+`)

func wordsOf(phrase string) []string { return word.FindAllString(strings.ToLower(phrase), -1) }

// related reports whether two phrases share a word or a meaning.
func related(a, b string) bool {
	return slices.Contains(synonymsOf(a, true), b) || slices.ContainsFunc(wordsOf(a), func(w string) bool { return slices.Contains(wordsOf(b), w) })
}

func upperFirst(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

func titleCase(text string) string {
	words := strings.Fields(text)
	for i, w := range words {
		words[i] = upperFirst(w)
	}
	return strings.Join(words, " ")
}
