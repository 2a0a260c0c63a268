// Package event reads the events that start darn in a workflow, and sends the one that a frontend's build raises.
package event

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/specs"
)

// SmokeFailed is the type of the repository_dispatch event.
const SmokeFailed = "frontend-smoke-failed"

// Payload is that event's client_payload. It holds no URL: those come from darn.yaml alone.
type Payload struct {
	Environment string       `json:"environment"`
	Repository  string       `json:"repository"`
	PR          json.Number  `json:"pr"`
	SHA         string       `json:"sha"`
	Specs       []specs.Spec `json:"specs"`
}

// File is what darn reads of an event file.
type File struct {
	Action  string   `json:"action"`
	Payload *Payload `json:"client_payload"`
	Inputs  struct {
		PR          any    `json:"pr"`
		Environment string `json:"environment"`
		Specs       string `json:"specs"`
	} `json:"inputs"`
	Pull *struct {
		Number int
		Head   struct{ SHA string }
	} `json:"pull_request"`
	Repository struct {
		FullName string `json:"full_name"`
	} `json:"repository"`
}

// Read decodes an event file.
func Read(path string) (File, error) {
	var file File
	text, err := ReadText(path, "the event", 25<<20)
	if err != nil {
		return file, err
	}
	if err = json.Unmarshal(text, &file); err != nil {
		return file, fault.Input("%s is not a GitHub event that darn can read: %w\nPass the file in $GITHUB_EVENT_PATH", path, err)
	}
	return file, nil
}

// PR returns the pull request that the event is about, as the command line would name it, or "".
func (f File) PR() string {
	switch {
	case f.Payload != nil:
		return f.Payload.Repository + "#" + f.Payload.PR.String()
	case f.Pull != nil:
		return fmt.Sprintf("%s#%d", f.Repository.FullName, f.Pull.Number)
	case f.Inputs.PR == nil:
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(f.Inputs.PR))
}

// Request is a repair run that an event asks for.
type Request struct {
	PR          string
	SHA         string // the commit whose tests failed; empty for a manual run
	Environment string
	Specs       []specs.Spec
}

var commit = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

// Request checks every field of a dispatched or manual run. frontend is the one in darn.yaml, if any.
func (f File) Request(frontend string) (Request, error) {
	request := Request{PR: f.PR(), Environment: strings.TrimSpace(f.Inputs.Environment), Specs: splitSpecs(f.Inputs.Specs)}
	if f.Payload != nil {
		if err := f.checkPayload(frontend); err != nil {
			return Request{}, fault.Input("the event's %w\nSend it with darn dispatch, or see docs/ci.md for its fields", err)
		}
		request.SHA, request.Environment, request.Specs = f.Payload.SHA, f.Payload.Environment, f.Payload.Specs
	}
	for _, spec := range request.Specs {
		if err := spec.Check(); err != nil {
			return Request{}, err
		}
	}
	return request, nil
}

func (f File) checkPayload(frontend string) error {
	p := f.Payload
	_, badRepo := hub.ParseRepo(p.Repository)
	switch number, err := p.PR.Int64(); {
	case f.Action != SmokeFailed:
		return fmt.Errorf("type is %.100q, not %s", f.Action, SmokeFailed)
	case badRepo != nil:
		return fmt.Errorf("repository %.100q is not of the form owner/name", p.Repository)
	case frontend != "" && !strings.EqualFold(frontend, p.Repository):
		return fmt.Errorf("repository %s is not the frontend in darn.yaml, %s", p.Repository, frontend)
	case err != nil || number < 1:
		return fmt.Errorf("pr %.100q is not the number of a pull request", p.PR)
	case !commit.MatchString(p.SHA):
		return fmt.Errorf("sha %.100q is not a full commit hash", p.SHA)
	case strings.TrimSpace(p.Environment) == "":
		return fmt.Errorf("environment is missing")
	}
	return nil
}

// splitSpecs reads a manual run's list. Commas and newlines part it, and so do spaces that stand between whole file names.
func splitSpecs(text string) []specs.Spec {
	var list []specs.Spec
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		words := strings.Fields(part)
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(word, ".") }) {
			words = []string{part}
		}
		for _, word := range words {
			list = append(list, specs.Parse(word))
		}
	}
	return list
}
