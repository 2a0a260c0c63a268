// Package secret keeps credentials out of child processes and out of whatever darn writes.
package secret

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ownCredential matches the variables that hold darn's own access to GitHub, Drone and the model.
var ownCredential = regexp.MustCompile(`^(?:` +
	`(?:GH|GITHUB)(?:_ENTERPRISE)?_TOKEN|DRONE_TOKEN|DRONE_NETRC_.*|(?:AZURE_)?OPENAI_API_KEY|` +
	`DARN_APP_.*|DARN_.*(?:TOKEN|KEY|SECRET)|ACTIONS_.*TOKEN|INPUT_.*(?:TOKEN|KEY|SECRET).*)$`)

// ChildEnv is this process's environment without darn's own credentials, except those that pass names.
// The suite's secrets, such as its QA password, stay.
func ChildEnv(pass []string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return ownCredential.MatchString(name) && !slices.Contains(pass, name)
	})
}

var (
	// Matched at the end of a word, so that csrftoken counts and tokenizer does not.
	secretEnding = regexp.MustCompile(`(?:password|passwd|passphrase|passcode|secret|token|credential|cookie|` +
		`apikey|accesskey|privatekey|sessionid|sessid|authorization)s?$`)
	secretWords = wordSet("pass pwd pw pin otp totp mfa 2fa cvv cvc csc ssn iban jwt bearer auth session sid csrf xsrf signature sig dsn")
	secretPairs = regexp.MustCompile(`\b(?:(?:api|access|private|signing|encryption|license|service|app|master|ssh|subscription) key|` +
		`(?:card|cc|security) (?:number|num|no)|credit card|(?:security|verification|recovery|access|time) code|` +
		`storage state|connection string|saml (?:response|request))\b`)
	// A name that ends in one of these says something about a secret, and does not hold it.
	aboutWords = wordSet("file path dir sock url uri host domain endpoint name user username email type mode method provider " +
		"class desktop count length limit ttl timeout expiry expires enabled required policy hint address")
)

// SensitiveName reports whether a form field, label, JSON key, header or variable of this name holds a secret.
func SensitiveName(name string) bool {
	words := splitWords(name)
	if len(words) == 0 || aboutWords[words[len(words)-1]] {
		return false
	}
	return slices.ContainsFunc(words, func(w string) bool {
		return secretWords[w] || secretWords[strings.TrimRight(w, "0123456789")] || secretEnding.MatchString(strings.TrimRight(w, "0123456789"))
	}) || secretPairs.MatchString(strings.Join(words, " "))
}

// splitWords splits camelCase, snake_case and prose alike into lower-case words.
func splitWords(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
