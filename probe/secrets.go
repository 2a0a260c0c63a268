package probe

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"

	"github.com/darn-dev/darn/internal/secret"
)

// tokenLength is the least for a value that only might be a token. A shorter one is a setting, such as "dark", and
// masking it would garble the page.
const tokenLength = 12

// Secrets returns what could let someone in: values of the browser's cookies and storage, of password fields, and of
// the page's hidden fields and attributes.
func (s *Step) Secrets(ctx context.Context) []string {
	var found holdings
	if s.worker.ask(ctx, s.hold, "secrets", map[string]any{}, &found) != nil {
		return nil
	}
	return found.secrets()
}

// holdings are pairs of a name and a value.
type holdings struct{ Cookies, Stored, Embedded [][2]string }

func (h holdings) secrets() (values []string) {
	for _, pair := range slices.Concat(h.Cookies, h.Stored) {
		name, value := pair[0], pair[1]
		decoded, _ := url.PathUnescape(value)
		if secret.SensitiveName(name) || len(value) >= tokenLength {
			values = append(values, value, decoded)
		}
		values = slices.Concat(values, tokensIn(name, value), tokensIn(name, decoded))
	}
	for _, pair := range h.Embedded {
		if pair[0] == "password" {
			values = append(values, pair[1])
		}
		values = append(values, tokensIn(pair[0], pair[1])...)
	}
	return values
}

// tokensIn returns the long texts that a value holds under a secret's name, through any depth of JSON.
func tokensIn(name string, value any) (tokens []string) {
	switch value := value.(type) {
	case string:
		var inner any
		if json.Unmarshal([]byte(value), &inner) == nil {
			if _, number := inner.(float64); !number {
				return tokensIn(name, inner)
			}
		}
		if len(value) >= tokenLength && secret.SensitiveName(name) {
			return []string{value}
		}
	case map[string]any:
		for key, inner := range value {
			tokens = append(tokens, tokensIn(key, inner)...)
		}
	case []any:
		for _, inner := range value {
			tokens = append(tokens, tokensIn(name, inner)...)
		}
	}
	return tokens
}
