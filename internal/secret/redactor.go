package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
)

// Mask replaces a secret. It needs no escaping in JSON or HTML.
const Mask = "[redacted]"

// Masking a shorter value, or one of these words, would garble ordinary text and give the value away.
const minLength = 4

var commonWords = wordSet("true false null none undefined")

// Redactor masks secrets in text. It is safe for concurrent use. The zero value knows the shapes of tokens, but no values.
type Redactor struct {
	mu    sync.RWMutex
	forms map[string]struct{}
}

// NewRedactor returns a Redactor that knows the values of the variables that look secret.
func NewRedactor() *Redactor {
	r := new(Redactor)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if secretVariable(name) {
			r.Add(value)
		}
	}
	return r
}

func secretVariable(name string) bool {
	// The working folder and the login session are named like secrets.
	if name == "PWD" || strings.HasPrefix(name, "XDG_") || strings.HasSuffix(name, "_SESSION") {
		return false
	}
	return SensitiveName(name)
}

// Add has r mask these values from now on, also where they are escaped. Values of under four bytes are left out.
func (r *Redactor) Add(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.forms == nil {
		r.forms = map[string]struct{}{}
	}
	for _, value := range values {
		value = strings.TrimSpace(value)
		if len(value) < minLength || commonWords[strings.ToLower(value)] {
			continue
		}
		for _, form := range escapedForms(value) {
			r.forms[form] = struct{}{}
		}
	}
}

var (
	// What encodeURIComponent and a browser's form encoding do differently from Go.
	asURIComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	asFormValue    = strings.NewReplacer("%2A", "*", "~", "%7E")
	asJavaScript   = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`)
	// How browsers and template engines write text and attributes.
	asHTML = []*strings.Replacer{
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;"),
		strings.NewReplacer("&", "&amp;", `"`, "&quot;"),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;"),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;"),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;"),
	}
)

func escapedForms(value string) []string {
	query := url.QueryEscape(value)
	forms := []string{
		value, query, url.PathEscape(value), asURIComponent.Replace(query), asFormValue.Replace(query),
		html.EscapeString(value), asJavaScript.Replace(value), base64.StdEncoding.EncodeToString([]byte(value)),
	}
	for _, escape := range asHTML {
		forms = append(forms, escape.Replace(value))
	}
	for _, escapeHTML := range []bool{false, true} {
		// Twice, for JSON that is carried in a JSON string.
		once := asJSON(value, escapeHTML)
		forms = append(forms, once, asJSON(once, escapeHTML), strings.ReplaceAll(once, "/", `\/`))
	}
	return forms
}

func asJSON(value string, escapeHTML bool) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // a string always encodes
	return out.String()[1 : out.Len()-len("\"\n")]
}

type span struct{ start, end int }

// String returns s with the known values and everything shaped like a token masked.
func (r *Redactor) String(s string) string {
	spans := findShapes(s)
	r.mu.RLock()
	for form := range r.forms {
		for at := range occurrences(s, form) {
			spans = append(spans, span{at, at + len(form)})
		}
	}
	r.mu.RUnlock()
	if len(spans) == 0 {
		return s
	}
	// Secrets may overlap, and replacing one after another would leave a part of the second.
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for i, sp := range spans {
		if i == 0 || sp.start > done {
			out.WriteString(s[done:sp.start])
			out.WriteString(Mask)
		}
		done = max(done, sp.end)
	}
	out.WriteString(s[done:])
	return out.String()
}

func occurrences(s, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from++ {
			i := strings.Index(s[from:], part)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}
