package secret

import (
	"regexp"
	"strings"
)

// A shape is tried only where one of its anchors occurs, which is far quicker than searching with the pattern.
type shape struct {
	anchors []string
	pattern *regexp.Regexp // matches at an anchor; its group is the secret
	inWord  bool           // the anchor may follow a letter
	random  bool           // prose and class names fit the pattern too, so the secret must look generated
}

// No pattern takes in a double quote or the backslash before one, so masked JSON and HTML stay well formed.
var shapes = []shape{
	{anchors: []string{"eyJ"}, pattern: regexp.MustCompile(`^(eyJ[\w-]{8,}\.[\w-]{2,}\.[\w.-]*[\w-])`)},
	{anchors: []string{"ghp_", "ghs_", "gho_", "ghu_", "ghr_", "github_pat_"}, pattern: regexp.MustCompile(`^(\w[\w.-]{18,}[\w-])`)},
	{anchors: []string{"sk-", "sk_live_", "sk_test_", "rk_live_", "xoxb-", "xoxp-", "glpat-", "npm_"}, pattern: regexp.MustCompile(`^([\w-]{20,})`), random: true},
	{anchors: []string{"AKIA", "ASIA"}, pattern: regexp.MustCompile(`^([A-Z0-9]{20})\b`)},
	{anchors: []string{"Bearer ", "bearer ", "BEARER "}, pattern: regexp.MustCompile(`^\w+ +([\w.~+/=-]{8,})`), random: true},
	{
		anchors: []string{"Authorization", "authorization", "AUTHORIZATION"},
		pattern: regexp.MustCompile(`^\w+(?:\\?["'])?: *(?:\\?["'])?(?i:bearer|basic|token) +([\w.~+/=-]+)`),
	},
	{anchors: []string{"Cookie", "cookie"}, pattern: regexp.MustCompile(`^\w+(?:\\?["'])?: *(?:\\?["'])?([\w.-]+=[^\r\n"'\\<]+)`)},
	{anchors: []string{"://"}, pattern: regexp.MustCompile(`^://([^\s/?#"'\\<>]+)@`), inWord: true},
	{anchors: []string{"-----BEGIN "}, pattern: regexp.MustCompile(`^(-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\w\s+/=:,]|\\[nr]|-\w)*(?:-----END [A-Z ]*-----)?)`), inWord: true},
}

func findShapes(s string) []span {
	spans := findQueryValues(s)
	for _, sh := range shapes {
		for _, anchor := range sh.anchors {
			done := 0
			for at := range occurrences(s, anchor) {
				if at < done || !sh.inWord && !startsWord(s, at) {
					continue
				}
				m := sh.pattern.FindStringSubmatchIndex(s[at:])
				if m == nil {
					continue
				}
				if done = at + m[3]; !sh.random || looksGenerated(s[at+m[2]:done]) {
					spans = append(spans, span{at + m[2], done})
				}
			}
		}
	}
	return spans
}

var escapeBefore = regexp.MustCompile(`(?:\\[nrt]|%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4})$`)

func startsWord(s string, at int) bool {
	return at == 0 || !isAlphanumeric(s[at-1]) || escapeBefore.MatchString(s[max(0, at-6):at])
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// looksGenerated tells a key from words joined by hyphens: it has a long unbroken run, or a fair one with a digit.
func looksGenerated(s string) bool {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(run) >= 20 || len(run) >= 8 && strings.ContainsAny(run, "0123456789") {
			return true
		}
	}
	return false
}

// These parameters carry a login in one app and a coupon or a sort order in the next.
var secretWhenLong = wordSet("code key state ticket nonce")

// findQueryValues finds the values of secret parameters in queries and fragments, also inside HTML and JSON.
func findQueryValues(s string) []span {
	var spans []span
	done := 0
	for equals := range occurrences(s, "=") {
		start := equals
		for start > done && (isAlphanumeric(s[start-1]) || strings.IndexByte("_-.[]", s[start-1]) >= 0) {
			start--
		}
		name, inJSON := strings.CutPrefix(s[start:equals], "u0026")
		if start == 0 || name == "" || !inJSON && strings.IndexByte("?&#;", s[start-1]) < 0 {
			continue
		}
		ambiguous := secretWhenLong[strings.ToLower(name)]
		if !ambiguous && !SensitiveName(name) {
			continue
		}
		value := s[equals+1:]
		if end := strings.IndexAny(value, "&#;\"'`\\<>) \t\r\n"); end >= 0 {
			value = value[:end]
		}
		done = equals + 1 + len(value)
		if value != "" && (!ambiguous || len(value) >= 16 && looksGenerated(value)) {
			spans = append(spans, span{equals + 1, done})
		}
	}
	return spans
}
