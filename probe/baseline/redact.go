package baseline

import (
	"slices"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/probe/page"
)

// Secrets are masked when a baseline is saved, not as it is recorded: a password is known only once it has been typed.

// remembered redacts each text once. Pages repeat theirs, and a long run knows thousands of session tokens.
func remembered(redact func(string) string) func(string) string {
	done := map[string]string{}
	return func(text string) string {
		safe, known := done[text]
		if !known {
			safe = redact(text)
			done[text] = safe
		}
		return safe
	}
}

func (t *Trail) redacted(redact func(string) string) *Trail {
	all := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = redact(texts[i])
		}
		return texts
	}
	safe := &Trail{Began: t.Began}
	for _, step := range t.Steps {
		s := *step
		s.Locator, s.Place, s.Expected, s.View.Alarms = redact(s.Locator), redact(s.Place), all(s.Expected), all(s.View.Alarms)
		safe.Steps = append(safe.Steps, &s)
	}
	for _, request := range t.Requests {
		r := *request
		r.Place, r.Fields = redact(r.Place), map[string]string{}
		for name, value := range request.Fields {
			if redact(value) != value {
				value = Withheld
			}
			r.Fields[redact(name)] = value
		}
		safe.Requests = append(safe.Requests, &r)
	}
	for _, uncaught := range t.Errors {
		safe.Errors = append(safe.Errors, Uncaught{uncaught.After, redact(uncaught.Text)})
	}
	return safe
}

func redactPage(snapshot *page.Snapshot, redact func(string) string) *page.Snapshot {
	for _, e := range snapshot.Elements {
		for name := range e.Attrs {
			if secret.SensitiveName(name) {
				e.Attrs[name] = Withheld
			}
		}
	}
	snapshot.Rewrite(redact)
	return snapshot
}
