package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type body struct {
	Model               string
	Messages            []struct{ Role, Content string }
	Temperature         *float64
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	ResponseFormat      struct {
		JSONSchema struct {
			Strict bool
			Schema json.RawMessage
		} `json:"json_schema"`
	} `json:"response_format"`
}

// admit reads a request, or returns the error with which the service would refuse it.
func (s *Server) admit(r *http.Request) (Request, *Reply) {
	refuse := func(status int, code, format string, args ...any) (Request, *Reply) {
		return Request{}, new(Error(status, "invalid_request_error", code, fmt.Sprintf(format, args...)))
	}
	flavour := s.options.Flavour
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if flavour == Azure {
		key = cmp.Or(r.Header.Get("api-key"), key)
	}
	if key != Key && flavour != Ollama {
		return refuse(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: %.8s***.", key)
	}
	var b body
	if err := json.NewDecoder(r.Body).Decode(&b); err != nil || len(b.Messages) == 0 {
		return refuse(http.StatusBadRequest, "invalid_json", "The body must be JSON with at least one message.")
	}
	format, deployment := b.ResponseFormat.JSONSchema, r.PathValue("deployment")
	request := Request{Path: r.URL.Path, Schema: format.Schema, Temperature: b.Temperature, MaxTokens: cmp.Or(b.MaxCompletionTokens, b.MaxTokens)}
	for _, message := range b.Messages {
		if message.Role == "user" {
			request.User += message.Content
		} else {
			request.System += message.Content
		}
	}
	window := 128_000
	if flavour == Ollama {
		request.MaxTokens, window = b.MaxTokens, 4096
	}
	switch name := cmp.Or(deployment, b.Model); {
	case name != s.options.Model:
		return refuse(http.StatusNotFound, "model_not_found", "The model `%s` does not exist or you do not have access to it.", name)
	case s.options.Reasoning && b.MaxTokens > 0:
		return refuse(http.StatusBadRequest, "unsupported_parameter", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
	case s.options.Reasoning && b.Temperature != nil && *b.Temperature != 1:
		return refuse(http.StatusBadRequest, "unsupported_value", "Unsupported value: 'temperature' supports only the default (1).")
	case deployment != "" && format.Schema != nil && r.URL.Query().Get("api-version") < "2024-08-01":
		return refuse(http.StatusBadRequest, "BadRequest", "response_format value as json_schema is enabled only for api versions 2024-08-01-preview and later")
	case tokens(request.System+request.User) > window:
		return refuse(http.StatusBadRequest, "context_length_exceeded", "This model's maximum context length is %d tokens.", window)
	}
	if format.Strict && (flavour == OpenAI || flavour == Azure) {
		if err := checkStrict(format.Schema); err != nil {
			return refuse(http.StatusBadRequest, "invalid_json_schema", "Invalid schema for response_format: %v.", err)
		}
	}
	return request, nil
}

type schema struct {
	Type                 any
	Properties           map[string]*schema
	Required             []string
	AdditionalProperties any
	Items                *schema
	AnyOf                []*schema
	Enum                 []any
	AllOf, Not, If       any
}

func checkStrict(text json.RawMessage) error {
	var root schema
	if err := json.Unmarshal(text, &root); err != nil {
		return err
	}
	if root.Type != "object" || root.AnyOf != nil {
		return errors.New("the root must be an object")
	}
	return root.check(1)
}

func (s *schema) check(depth int) error {
	switch {
	case s == nil:
		return nil
	case depth > 10 || len(s.Properties) > 5000 || len(s.Enum) > 1000:
		return errors.New("the schema is too large")
	case s.AllOf != nil || s.Not != nil || s.If != nil:
		return errors.New("allOf, not and if are not permitted")
	case (s.Type == "object" || s.Properties != nil) && s.AdditionalProperties != false:
		return errors.New("'additionalProperties' must be false")
	}
	problems := []error{s.Items.check(depth + 1)}
	for name, property := range s.Properties {
		if !slices.Contains(s.Required, name) {
			return fmt.Errorf("'required' lacks '%s'", name)
		}
		problems = append(problems, property.check(depth+1))
	}
	for _, choice := range s.AnyOf {
		problems = append(problems, choice.check(depth))
	}
	return errors.Join(problems...)
}
