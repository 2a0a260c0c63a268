package health

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/probe/locator"
)

// webMatchers are the assertions that wait for the page, each as "claim|its negation".
var webMatchers = map[string]string{
	"toBeVisible":                 "ELEMENT is shown|ELEMENT is not shown",
	"toBeHidden":                  "ELEMENT is not shown|ELEMENT is shown",
	"toBeAttached":                "ELEMENT is on the page|ELEMENT is gone",
	"toBeInViewport":              "ELEMENT is in view|ELEMENT is out of view",
	"toBeEnabled":                 "ELEMENT is enabled|ELEMENT is disabled",
	"toBeDisabled":                "ELEMENT is disabled|ELEMENT is enabled",
	"toBeEditable":                "ELEMENT can be edited|ELEMENT cannot be edited",
	"toBeChecked":                 "ELEMENT is ticked|ELEMENT is not ticked",
	"toBeEmpty":                   "ELEMENT is empty|ELEMENT is not empty",
	"toBeFocused":                 "ELEMENT has the focus|ELEMENT does not have the focus",
	"toBeOK":                      "the request succeeds|the request fails",
	"toHaveText":                  "ELEMENT reads VALUE|ELEMENT does not read VALUE",
	"toContainText":               "ELEMENT contains VALUE|ELEMENT does not contain VALUE",
	"toHaveValue":                 "ELEMENT holds VALUE|ELEMENT does not hold VALUE",
	"toHaveValues":                "ELEMENT holds VALUE|ELEMENT does not hold VALUE",
	"toHaveCount":                 "the number of ELEMENT is VALUE|the number of ELEMENT is not VALUE",
	"toHaveURL":                   "the address is VALUE|the address is not VALUE",
	"toHaveTitle":                 "the page's title is VALUE|the page's title is not VALUE",
	"toHaveAttribute":             "ELEMENT has VALUE|ELEMENT does not have VALUE",
	"toHaveJSProperty":            "ELEMENT has VALUE|ELEMENT does not have VALUE",
	"toHaveCSS":                   "ELEMENT has the style VALUE|ELEMENT does not have the style VALUE",
	"toHaveClass":                 "ELEMENT is marked VALUE|ELEMENT is not marked VALUE",
	"toContainClass":              "ELEMENT is marked VALUE|ELEMENT is not marked VALUE",
	"toHaveId":                    "ELEMENT has the id VALUE|ELEMENT does not have the id VALUE",
	"toHaveRole":                  "ELEMENT has the role VALUE|ELEMENT does not have the role VALUE",
	"toHaveAccessibleName":        "ELEMENT is named VALUE|ELEMENT is not named VALUE",
	"toHaveAccessibleDescription": "ELEMENT is described as VALUE|ELEMENT is not described as VALUE",
	"toHaveScreenshot":            "ELEMENT looks as it did before|ELEMENT looks different",
	"toMatchAriaSnapshot":         "ELEMENT has the expected structure|ELEMENT has another structure",
}

var valueMatchers = map[string]string{
	"toBe":                   "ELEMENT is VALUE|ELEMENT is not VALUE",
	"toEqual":                "ELEMENT is VALUE|ELEMENT is not VALUE",
	"toStrictEqual":          "ELEMENT is VALUE|ELEMENT is not VALUE",
	"toContain":              "ELEMENT contains VALUE|ELEMENT does not contain VALUE",
	"toMatch":                "ELEMENT matches VALUE|ELEMENT does not match VALUE",
	"toMatchObject":          "ELEMENT has VALUE|ELEMENT does not have VALUE",
	"toHaveLength":           "ELEMENT has VALUE entries|ELEMENT does not have VALUE entries",
	"toBeTruthy":             "ELEMENT is true|ELEMENT is false",
	"toBeFalsy":              "ELEMENT is false|ELEMENT is true",
	"toBeDefined":            "ELEMENT exists|ELEMENT does not exist",
	"toBeUndefined":          "ELEMENT does not exist|ELEMENT exists",
	"toBeNull":               "ELEMENT does not exist|ELEMENT exists",
	"toHaveProperty":         "ELEMENT has VALUE|ELEMENT does not have VALUE",
	"toContainEqual":         "ELEMENT contains VALUE|ELEMENT does not contain VALUE",
	"toBeCloseTo":            "ELEMENT is about VALUE|ELEMENT is not about VALUE",
	"toMatchSnapshot":        "ELEMENT is as it was before|ELEMENT is not as it was before",
	"toBeGreaterThan":        "ELEMENT is more than VALUE|ELEMENT is at most VALUE",
	"toBeGreaterThanOrEqual": "ELEMENT is at least VALUE|ELEMENT is less than VALUE",
	"toBeLessThan":           "ELEMENT is less than VALUE|ELEMENT is at least VALUE",
	"toBeLessThanOrEqual":    "ELEMENT is at most VALUE|ELEMENT is more than VALUE",
}

// fillIn writes a sentence. What it puts in is not looked at again.
func fillIn(sentence, element, value string) string {
	parts := strings.Split(sentence, "ELEMENT")
	for i := range parts {
		parts[i] = strings.ReplaceAll(parts[i], "VALUE", value)
	}
	return strings.Join(parts, element)
}

// claim says what an assertion holds to be true.
func claim(step Step, expected []locator.Text) string {
	check, target := step.Check, step.Target
	forms := cmp.Or(webMatchers[check.Matcher], valueMatchers[check.Matcher])
	if forms == "" {
		rule := quote(locator.Text{Value: humanize(strings.TrimPrefix(check.Matcher, "to"))})
		forms = "ELEMENT meets the rule " + rule + "|ELEMENT does not meet the rule " + rule
	}
	form, negation, _ := strings.Cut(forms, "|")
	if check.Negated != (len(expected) == 0 && strings.HasSuffix(step.Value, ": false")) {
		form = negation
	}
	values := make([]string, len(expected))
	for i, text := range expected {
		values[i] = quote(text)
	}
	switch {
	case len(step.Paths) == 1:
		return "the browser is at " + pageName(step.Paths[0])
	case strings.HasPrefix(target, "whether ") && (check.Matcher == "toBeTruthy" || step.Value == "true") && !check.Negated:
		return strings.TrimPrefix(target, "whether ")
	case (check.Matcher == "toHaveText" || check.Matcher == "toHaveValue") && len(expected) == 1 && expected[0].Value == "":
		form = []string{"ELEMENT is empty", "ELEMENT is not empty"}[points(check.Negated, 1)]
	case check.Matcher == "toHaveCount" && check.Absence:
		form = "ELEMENT is not there"
	case check.Matcher == "toHaveCount" && isPlural(target):
		return fillIn(form, strings.TrimPrefix(target, "the "), strings.Join(values, ""))
	case check.Matcher == "toHaveCount":
		return fillIn(form, "matches for "+target, strings.Join(values, ""))
	case slices.ContainsFunc(expected, func(text locator.Text) bool { return text.Regex }):
		form = patternVerbs.Replace(form)
	}
	if isPlural(target) {
		form = pluralVerbs.Replace(form)
	}
	return fillIn(form, target, strings.Join(values, " = "))
}

var (
	patternVerbs = strings.NewReplacer(" reads ", " matches ", " not read ", " not match ", "address is not", "address does not match", "address is", "address matches")
	pluralVerbs  = strings.NewReplacer("T is", "T are", "T has", "T have", "T does", "T do", "T reads", "T read", "T contains", "T contain", "T matches", "T match", "T holds", "T hold")
	plural       = regexp.MustCompile(`^the [a-z ]*?[a-z][^suia ]s( with |$| in )`)
	widgetName   = newVocabulary(`buttons? links? fields? inputs? rows? items? cells? dialog modal menu tabs? table list form messages? errors? toast notice banner
		editor toolbar heading title label checkbox page panel summary status text icon image box`)
)

func isPlural(target string) bool {
	return !strings.HasPrefix(target, "the “") && plural.MatchString(target)
}

// coded names an element by what the code calls it. A name that does not say what kind of thing it is stays in quotes.
func coded(name, role string) string {
	name = humanize(name)
	lastWord := func(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }
	switch last := lastWord(name); {
	case name == "":
		return cmp.Or(role, "element")
	case strings.TrimSuffix(last, "s") == lastWord(role), widgetName.in(last) && (role == "" || role == "field" || role == "link"):
		return name
	}
	return "“" + name + "” " + cmp.Or(role, "element")
}

var (
	number       = regexp.MustCompile(`^(\d+|true|false|\{[\w$]*\})$`)
	regexEscapes = strings.NewReplacer(`\/`, "/", `\.`, ".", `\$`, "$", `\(`, "(", `\)`, ")", `\b`, "", `\s*`, " ", `\s+`, " ", ".*", "…", `\d+`, "…")
)

func unpattern(text locator.Text) string {
	if !text.Regex {
		return text.Value
	}
	return regexEscapes.Replace(strings.TrimSuffix(strings.TrimPrefix(text.Value, "^"), "$"))
}

func quote(text locator.Text) string {
	value := plain.Clip(plain.Line(unpattern(text)), 120)
	switch {
	case value == "":
		return "nothing"
	case number.MatchString(value):
		return value
	}
	return "“" + value + "”"
}

func pageName(address string) string {
	switch path, ok := pathOf(address); {
	case !ok && strings.HasPrefix(address, "{"):
		return address
	case !ok:
		return "a page"
	case path == "/":
		return "the home page"
	default:
		return path
	}
}

// humanize turns saveButton, SAVE_BUTTON and save-button into "save button".
func humanize(name string) string {
	var out []rune
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			out = append(out, ' ')
		}
		out, last = append(out, unicode.ToLower(r)), r
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

var roleNames = map[string]string{
	"textbox": "field", "searchbox": "search field", "spinbutton": "number field", "combobox": "drop-down", "listbox": "list", "listitem": "list item",
	"menuitem": "menu item", "radio": "option", "columnheader": "column heading", "gridcell": "cell", "grid": "table", "img": "image",
	"status": "status message", "alertdialog": "dialog", "tabpanel": "tab's content", "navigation": "menu", "progressbar": "progress bar",
	"a": "link", "input": "field", "textarea": "field", "select": "drop-down", "tr": "row", "td": "cell", "th": "column heading", "li": "list item",
	"ul": "list", "ol": "list", "p": "paragraph", "svg": "image", "pre": "code block", "div": "element", "span": "element", "iframe": "frame",
	"body": "page", "html": "page", "b": "text", "i": "text", "em": "text", "strong": "text", "small": "text",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
}

// subject is the index of the link that finds the element itself, or -1.
func subject(chain locator.Locator) int {
	for i, link := range slices.Backward(chain) {
		if selects(link) {
			return i
		}
	}
	return -1
}

var (
	selectorText = regexp.MustCompile(`(?:text\(\)\s*[=,]\s*|has-text\(|:text(?:-is)?\(|contains\(\.,\s*)["']([^"']+)["']|^text=["']?([^"'>]+)`)
	selectorName = regexp.MustCompile(`[#.]([A-Za-z][\w{}-]*)|\[@?(?:data-[\w-]+|name|id|aria-label|title|placeholder)[*^]?=["']?([^"'\]]+)`)
	bracketed    = regexp.MustCompile(`\[[^\]]*\]|\([^)]*\)`)
	lastTag      = regexp.MustCompile(`(?:^|[\s>/+~])(?:[a-z-]+::)?([a-z][a-z0-9-]*)[^\s>/+~]*$`)
)

// role is what kind of element it is, as far as the locator tells.
func (e element) role() string {
	i := subject(e.chain)
	if i < 0 {
		return ""
	}
	name := e.chain[i].Arg.Value
	if e.chain[i].Method == locator.CSS {
		match := lastTag.FindStringSubmatch(bracketed.ReplaceAllString(name, ""))
		if match == nil || strings.HasPrefix(name, "text=") {
			return ""
		}
		name = match[1]
	} else if e.chain[i].Method != locator.Role {
		return ""
	}
	return cmp.Or(roleNames[name], name)
}

// wording is the text by which a link finds its element, if it does so by text.
func wording(link locator.Link) *locator.Text {
	switch link.Method {
	case locator.ByText, locator.Label, locator.Placeholder, locator.AltText, locator.Title:
		return &link.Arg
	case locator.CSS:
		if match := selectorText.FindStringSubmatch(link.Arg.Value); match != nil && link.HasText == nil {
			return &locator.Text{Value: match[1] + match[2]}
		}
	}
	return cmp.Or(link.Name, link.HasText)
}

// describe names an element as a person would.
func (e element) describe() string {
	i := subject(e.chain)
	if i < 0 {
		return "the " + coded(e.name, "")
	}
	link, role := e.chain[i], e.role()
	var noun, after string
	switch text := wording(link); {
	case text != nil && link.Method == locator.ByText:
		noun = "text " + quote(*text)
	case text != nil:
		kinds := map[locator.Method]string{locator.Label: "field", locator.Placeholder: "field", locator.AltText: "image"}
		noun = quote(*text) + " " + cmp.Or(role, kinds[link.Method], "element")
	case e.name != "" && (link.Method != locator.TestID || !strings.Contains(humanize(link.Arg.Value), " "+humanize(e.name))):
		// The code's name, unless it is a bare kind, as in const input = getByTestId('email-input').
		noun = coded(e.name, role)
	case link.Method == locator.TestID:
		noun = coded(link.Arg.Value, "")
	default:
		noun = coded("", role)
		if names := selectorName.FindAllStringSubmatch(link.Arg.Value, -1); link.Method == locator.CSS && names != nil {
			noun = coded(names[len(names)-1][1]+names[len(names)-1][2], role)
		}
	}
	for _, narrowing := range e.chain[i+1:] {
		if narrowing.Positional() && isPlural("the "+noun) {
			noun = strings.TrimSuffix(noun, "s")
		}
		switch {
		case narrowing.Method == locator.Nth:
			after += fmt.Sprintf(" no. %d", narrowing.Index+1)
		case narrowing.Positional():
			noun = string(narrowing.Method) + " " + noun
		case narrowing.HasText != nil:
			after += " with " + quote(*narrowing.HasText)
		}
	}
	if scope := (element{chain: e.chain[:i]}); scope.role() == "dialog" || slices.ContainsFunc(scope.chain, func(link locator.Link) bool { return wording(link) != nil }) {
		after += " in " + scope.describe()
	}
	return "the " + noun + after
}
