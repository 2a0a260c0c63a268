package words

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// english is SCOWL's small American and British lists (see english.LICENSE), and some words of the web.
//
//go:embed english.txt.gz
var english []byte

var dictionary = sync.OnceValue(func() []string {
	unpacked, _ := gzip.NewReader(bytes.NewReader(english))
	text, _ := io.ReadAll(unpacked)
	return strings.Fields(string(text))
})

// Known reports whether a lower-case word is English.
func Known(word string) bool {
	_, found := slices.BinarySearch(dictionary(), word)
	return found
}

// meantFor returns the English word that an unknown one would be with two letters swapped or an inner one put back, or "".
// Short words are too close to each other to tell.
func meantFor(word string) string {
	if len(word) < 6 || len(word) > 16 || Known(word) || Known(stem(word)) {
		return ""
	}
	for i := 1; i < len(word)-1; i++ {
		if swapped := word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]; Known(swapped) {
			return swapped
		}
		for letter := 'a'; letter <= 'z'; letter++ {
			if longer := word[:i] + string(letter) + word[i:]; Known(longer) {
				return longer
			}
		}
	}
	return ""
}

var (
	generatedShape = regexp.MustCompile(`^(css|sc|jss|jsx|svelte|emotion|ember|mui|radix|headlessui|react-aria|rc|ng|cdk|mat|el|downshift|react-select|pv|vid|yui|ext|gwt)\b.*\d` +
		`|^(css|sc|svelte|emotion|jsx|ng)-|^jss\d|^_ng|^ember\d|^data-v-|[:«]r\w*[:»]|^_r_|\d{3,}|_\d+$|^makeStyles-`)
	moduleSuffix = regexp.MustCompile(`^(.*[a-zA-Z](?:__|___|--|_))([\w-]{5,8})$`)
)

// Generated reports whether an id or class looks made by a tool, so that the next build may change it.
func Generated(name string) bool {
	if generatedShape.MatchString(name) || ModuleStem(name) != "" {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }), hashLike)
}

// ModuleStem returns a CSS-module class without its hash, or "" if it is none.
func ModuleStem(class string) string {
	if parts := moduleSuffix.FindStringSubmatch(class); parts != nil && hashLike(parts[2]) {
		return parts[1]
	}
	return ""
}

func hashLike(part string) bool {
	if len(part) < 5 {
		return false
	}
	if Numeric(strings.TrimRight(part, "0123456789")) {
		return true
	}
	// Random capitals split a hash into scraps, none of them a word.
	scraps := split(part, true)
	return len(scraps) > 1 && len(part) < 3*len(scraps)+2 && !strings.ContainsAny(part, "-_") &&
		!slices.ContainsFunc(scraps, func(scrap string) bool { return len(scrap) > 2 && Known(scrap) })
}
