package probe

import (
	"slices"
	"testing"
)

func TestSecretsAreFoundInsideValues(t *testing.T) {
	found := holdings{
		Cookies:  [][2]string{{"sid", "a%2Fb%3D"}, {"theme", "dark"}},
		Stored:   [][2]string{{"root", `{"user":"{\"refreshToken\":\"0123456789abcdef\",\"name\":\"Annabel Johnson\"}"}`}},
		Embedded: [][2]string{{"password", "tulip"}, {"csrf-token", "fedcba9876543210"}, {"data-auth", "required"}, {"title", "A long and harmless title"}},
	}.secrets()
	for value, want := range map[string]bool{
		"a/b=": true, "0123456789abcdef": true, "tulip": true, "fedcba9876543210": true,
		"dark": false, "Annabel Johnson": false, "required": false, "A long and harmless title": false,
	} {
		if slices.Contains(found, value) != want {
			t.Errorf("%q: want secret: %t", value, want)
		}
	}
}
