package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
)

// Call is what a test does with a locator.
type Call struct {
	Method string          `json:"method"`
	Links  locator.Locator `json:"links"`
	Stack  []locator.Site  `json:"stack"`
	Value  string          `json:"value"` // the text entered, the URL opened, or an assertion's expression
	Strict bool            `json:"strict"`
	Force  bool            `json:"force"`
	State  string          `json:"state"` // of waitFor
	Not    bool            `json:"not"`
	Number *float64        `json:"number"`
	Texts  []ExpectedText  `json:"texts"`
}

// ExpectedText is a value that an assertion looks for.
type ExpectedText struct {
	String    string `json:"string"`
	Pattern   string `json:"regexSource"`
	Flags     string `json:"regexFlags"`
	Substring bool   `json:"matchSubstring"`
}

// The steps that have no locator.
const (
	Goto  = "goto"
	Fetch = "fetch"
	Close = "close" // the browser context is about to close
)

func (c Call) is(methods ...string) bool { return slices.Contains(methods, c.Method) }

// Asserts reports whether the call is an expect.
func (c Call) Asserts() bool { return c.Method == "_expect" }

// Enters reports whether the call puts text into a field.
func (c Call) Enters() bool { return c.is("fill", "type", "pressSequentially", "clear") }

// Typed is the text that the call enters, if any.
func (c Call) Typed() string {
	if c.Enters() {
		return c.Value
	}
	return ""
}

// Toggles reports whether the call needs a checkbox, radio button or switch.
func (c Call) Toggles() bool { return c.is("check", "uncheck", "setChecked") }

// Points reports whether the call uses the pointer, so that the element has to be visible and uncovered.
func (c Call) Points() bool {
	return c.is("click", "dblclick", "tap", "hover", "dragTo", "dropTarget") || c.Toggles()
}

// Acts reports whether the call can change the page.
func (c Call) Acts() bool {
	return c.Points() || c.Enters() || c.is("press", "selectOption", "setInputFiles", "dispatchEvent")
}

// NeedsVisible reports whether a hidden element fails the call.
func (c Call) NeedsVisible() bool {
	shown := c.Value == "to.be.visible" && !c.Not || c.Value == "to.be.hidden" && c.Not
	waits := c.is("waitFor", "waitForSelector") && c.State != "attached"
	return !c.Force && (c.Points() || c.is("fill", "clear", "selectOption")) || waits || c.Asserts() && shown
}

// Asks reports a question about the page that does not wait for its element.
func (c Call) Asks() bool { return c.is("isVisible", "isHidden", "$") || c.TakesList() && !c.Asserts() }

// MayMiss reports whether the call is content to find nothing: a check of absence, or a question that does not wait.
func (c Call) MayMiss() bool {
	if !c.Asserts() {
		return c.State == "hidden" || c.State == "detached" || c.Asks()
	}
	switch c.Value {
	case "to.be.hidden", "to.be.detached":
		return !c.Not
	case "to.be.visible", "to.be.attached", "to.be.in.viewport":
		return c.Not
	case "to.have.count":
		return (c.Number == nil || *c.Number == 0) != c.Not
	}
	return c.TakesList() && (len(c.Texts) == 0) != c.Not
}

// TakesList reports whether the call is about all matches.
func (c Call) TakesList() bool {
	return c.is("count", "allInnerTexts", "allTextContents", "evaluateAll", "$$", "$$eval") ||
		c.Asserts() && (c.Value == "to.have.count" || strings.HasSuffix(c.Value, ".array"))
}

// ChecksText reports whether the call itself checks or reads what the element says.
func (c Call) ChecksText() bool {
	return c.is("textContent", "innerText", "allTextContents", "allInnerTexts") || c.Asserts() && (strings.Contains(c.Value, ".text") || strings.Contains(c.Value, "accessible"))
}

// Expected lists the values that an assertion looks for.
func (c Call) Expected() []string {
	var values []string
	for _, text := range c.Texts {
		values = append(values, cmp.Or(text.Pattern, text.String))
	}
	return values
}

// Site is where the test makes the call.
func (c Call) Site() locator.Site {
	if len(c.Stack) == 0 {
		return locator.Site{}
	}
	return c.Stack[0]
}

// Name is the call as the test wrote it, such as "click" or "expect toHaveText".
func (c Call) Name() string {
	if !c.Asserts() {
		return c.Method
	}
	words := strings.Split(strings.TrimSuffix(c.Value, ".array"), ".")
	if c.Value == "to.have.text" && len(c.Texts) > 0 && c.Texts[0].Substring && c.Texts[0].Pattern == "" {
		words[1] = "contain"
	}
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	if c.Not {
		return "expect not." + strings.Join(words, "")
	}
	return "expect " + strings.Join(words, "")
}
