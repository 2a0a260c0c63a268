package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// Intent is what a link says about the element that it was written for.
type Intent struct {
	Role    string
	Tag     string
	Parents []string // the sections of a table that a selector names
	Wording string   // the name, label or text
	Caption string   // the text beside which a selector looks for it
	Exact   []string // ids, classes and attribute values of the element itself
	Context []string // the same, of its containers
	Names   []string // the words in Exact
	Hints   []string // the words in Context and in the name that the test gives the locator
}

var (
	selectorText   = regexp.MustCompile(`(?:has-text|text-is|text)\(\s*["'](.+?)["']\s*\)|(?:text\(\)|normalize-space\([^)]*\)|[(\[]\.)\s*[=,]\s*["'](.+?)["']|^text=["']?(.+?)["']?$|@?(?:aria-label|placeholder|title|alt)[*^$]?=\s*["'](.+?)["']`)
	selectorValue  = regexp.MustCompile(`[#.]([A-Za-z_-][\w-]*)|\[@?[\w-]+[*^$~|]?=\s*["']?([^"'\]]+)|contains\(@[\w-]+,\s*["']([^"']+)`)
	bracketed      = regexp.MustCompile(`\[[^\]]*\]|\([^)]*\)`)
	regexSyntax    = regexp.MustCompile(`\\[a-zA-Z]|[\\^$.*+?()\[\]{}]`)
	sideways       = regexp.MustCompile(`following-sibling|preceding-sibling|\) *[+~] `)
	classPredicate = regexp.MustCompile(`\[(@class\s*=|contains\(@class)[^\]]*\]`)
	leadingTag     = regexp.MustCompile(`^(?:[a-z-]+::)?([a-z][a-z0-9-]*)`)
)

// Wanted returns the text that a string or a simple regular expression looks for.
func Wanted(text locator.Text) string {
	if text.Regex {
		return page.Squash(regexSyntax.ReplaceAllString(text.Value, " "))
	}
	return text.Value
}

// ReadIntent reads a link. variable is the source text that names it, if any.
func ReadIntent(link locator.Link, variable string) Intent {
	var in Intent
	switch link.Method {
	case locator.Role:
		in.Role = link.Arg.Value
		if link.Name != nil {
			in.Wording = Wanted(*link.Name)
		}
	case locator.TestID:
		in.Exact = []string{Wanted(link.Arg)}
	case locator.CSS, locator.FrameLocator:
		in.readSelector(link.Arg.Value)
	default:
		in.Wording = Wanted(link.Arg)
	}
	if link.HasText != nil && in.Wording == "" {
		in.Wording = Wanted(*link.HasText)
	}
	in.Names = ClassWords(strings.Join(in.Exact, " "))
	in.Hints = ClassWords(strings.Join(in.Context, " ") + " " + strings.Join(words.SplitName(variable), " "))
	in.Hints = words.Without(in.Hints, []string{"root"}) // a library's word for a component's outermost element
	return in
}

// KeepHintsOf drops the hints that nothing on a page answers, such as an old library's prefix, as they only dilute the rest.
func (in *Intent) KeepHintsOf(snapshot *page.Snapshot) {
	missing := in.Hints
	for _, e := range snapshot.Elements {
		if len(missing) > 0 {
			missing = words.Without(missing, append(Vocabulary(nil, e), words.Split(e.Name)...))
		}
	}
	in.Hints = words.Without(in.Hints, missing)
}

// SelectorTexts returns the texts and labels that a selector looks for, outermost first.
func SelectorTexts(selector string) (texts []string) {
	for _, found := range selectorText.FindAllStringSubmatch(selector, -1) {
		texts = append(texts, strings.Join(found[1:], ""))
	}
	return texts
}

func (in *Intent) readSelector(selector string) {
	if texts := SelectorTexts(selector); len(texts) > 0 {
		// The text of a caption is not that of the value beside it.
		if text := texts[len(texts)-1]; !sideways.MatchString(selector[strings.LastIndex(selector, text)+len(text):]) {
			in.Wording = text
		} else {
			in.Caption = text
		}
	}
	last := LastCompound(selector)
	if found := leadingTag.FindStringSubmatch(selector[last:]); found != nil && found[1] != "text" {
		in.Tag = found[1]
	}
	for _, part := range strings.FieldsFunc(bracketed.ReplaceAllString(selector[:last], ""), func(r rune) bool { return strings.ContainsRune(" >/", r) }) {
		if tag := leadingTag.FindString(part); tag == "tbody" || tag == "thead" || tag == "tfoot" {
			in.Parents = append(in.Parents, tag)
		}
	}
	for _, at := range selectorValue.FindAllStringSubmatchIndex(selector, -1) {
		value := string(selectorValue.ExpandString(nil, "$1$2$3", selector, at))
		if value != in.Wording && at[0] >= last {
			in.Exact = append(in.Exact, value)
		} else if value != in.Wording {
			in.Context = append(in.Context, value)
		}
	}
	// A library names a table's sections in its classes.
	if around := ClassWords(strings.Join(in.Context, " ")); slices.Contains(around, "table") && len(in.Parents) == 0 {
		for _, section := range []string{"body", "head"} {
			if slices.Contains(around, section) {
				in.Parents = append(in.Parents, "t"+section)
			}
		}
	}
}

// WithoutClasses returns an XPath without each of its tests of a container's class, if it also goes by a text.
func WithoutClasses(link locator.Link) (paths []string) {
	path := link.Arg.Value
	for _, at := range classPredicate.FindAllStringIndex(path, -1) {
		if link.Method == locator.CSS && len(SelectorTexts(path)) > 0 && at[1] <= LastCompound(path) {
			paths = append(paths, path[:at[0]]+path[at[1]:])
		}
	}
	return paths
}

// LastCompound returns where the part of a CSS or XPath selector begins that is about the element itself.
func LastCompound(selector string) int {
	blanked := bracketed.ReplaceAllStringFunc(selector, func(inner string) string { return strings.Repeat("_", len(inner)) })
	return strings.LastIndexAny(strings.TrimRight(blanked, " "), " >+~/") + 1
}

// Fit is how well a live element answers an intent. Each measure runs from 0 to 1.
type Fit struct {
	Element *page.Element
	Score   float64
	Wording string  // the element's wording that is most like the intent's
	Words   float64 // how like
	Kind    float64
	Names   float64
	Kept    bool // it has every id, class and attribute value asked for, give or take a generated hash
}

// tagWords are what developers call elements when they name classes after them.
var tagWords = map[string]string{
	"tr": "table row", "td": "table cell", "th": "table header head", "tbody": "table body", "thead": "table head", "li": "list item",
	"a": "link", "button": "btn button", "input": "input field", "textarea": "input field", "select": "select dropdown", "p": "text",
	"img": "image", "dialog": "modal", "footer": "actions", "h1": "title", "h2": "title", "h3": "title", "h4": "title", "pre": "code",
}

// classSynonyms are what one library calls what another calls otherwise.
var classSynonyms = map[string][]string{
	"modal": {"dialog"}, "dialog": {"modal"}, "btn": {"button"}, "footer": {"actions"}, "actions": {"footer"}, "tbody": {"table", "body"},
	"pagination": {"pager", "paginate"}, "paging": {"pager", "paginate", "pagination"}, "prev": {"previous"}, "previous": {"prev"},
	"badge": {"label", "chip", "tag"}, "tag": {"chip", "badge"}, "chip": {"tag", "badge"}, "card": {"panel"}, "panel": {"card"},
	"indicator": {"arrow", "caret"}, "chevron": {"arrow", "caret"}, "remove": {"close", "delete"}, "close": {"remove", "delete"},
	"search": {"filter"}, "filter": {"search"}, "invalid": {"error"}, "error": {"invalid"}, "header": {"heading", "head", "title"},
}

// Fit measures one element.
func (in Intent) Fit(units *Units, e *page.Element) Fit {
	fit := Fit{Element: e, Kind: in.kinship(e)}
	own := Vocabulary(units, e)
	var total mean
	if in.Wording != "" {
		wordings := units.Wordings(e)
		if e.Text == "" && e.Full != "" {
			wordings = append(wordings, e.Full) // a test may look for an icon by its name
		}
		for _, wording := range wordings {
			if likeness := max(words.Likeness(words.Split(in.Wording), words.Split(wording)), OneIf(words.SameDate(in.Wording, wording))); likeness > fit.Words {
				fit.Words, fit.Wording = likeness, wording
			}
		}
		total.add(5, max(fit.Words, 0.6*words.Covers(own, words.Split(in.Wording))))
	}
	if len(in.Exact) > 0 {
		fit.Names = words.Covers(own, in.Names)
		fit.Kept = !slices.ContainsFunc(in.Exact, func(value string) bool { return !has(e, value) })
		total.add(4, max(0.85*fit.Names, OneIf(fit.Kept)))
	}
	if len(in.Hints) > 0 {
		around := slices.Clone(own)
		for at := e.Up; at != nil && at.Depth > 1; at = at.Up {
			around = append(around, Vocabulary(nil, at)...)
		}
		total.add(2.5, 0.8*words.Covers(around, in.Hints)+0.2*words.Covers(own, in.Hints))
	}
	total.add(2, fit.Kind)
	fit.Score = total.sum / total.weight
	if !e.Is(page.Visible) {
		fit.Score *= 0.6
	}
	return fit
}

// Vocabulary returns the words by which a developer would name an element. Without units, those of its markup alone.
func Vocabulary(units *Units, e *page.Element) []string {
	all := slices.Concat(ClassWords(e.Attrs["class"]), words.SplitName(e.Attrs["id"]+" "+e.Role+" "+e.Attrs["type"]+" "+tagWords[e.Tag]))
	if e.Icon != "" {
		all = append(append(all, "icon"), words.SplitName(e.Icon)...)
	}
	for _, word := range all {
		all = append(all, classSynonyms[word]...)
	}
	if units == nil {
		return all
	}
	all = append(all, words.SplitName(strings.Join(Identifiers(units.Page, e), " ")+" "+strings.Join(e.States(), " "))...)
	if wording := e.Wording(); len(wording) < 60 {
		all = append(all, words.Split(wording)...)
	}
	return all
}

func (in Intent) kinship(e *page.Element) float64 {
	switch {
	case in.Role != "" && e.Role == "":
		return 0.4
	case in.Role != "":
		return RoleKinship(in.Role, e.Role)
	case in.Tag != "" && in.Tag != e.Tag, slices.ContainsFunc(in.Parents, func(tag string) bool { return !within(e, tag) }):
		return 0.4
	}
	return 1
}

func within(e *page.Element, tag string) bool {
	for at := range e.Upwards() {
		if at.Tag == tag {
			return true
		}
	}
	return false
}

func has(e *page.Element, value string) bool {
	stem := words.ModuleStem(value)
	for _, class := range e.Classes() {
		// A library may only change how it joins the words of a class.
		if class == value || stem != "" && words.ModuleStem(class) == stem || strings.ContainsAny(value, "-_") && words.Same(class, value) {
			return true
		}
	}
	for _, own := range e.Attrs {
		if own == value || len(value) > 6 && words.Same(own, value) {
			return true
		}
	}
	return false
}
