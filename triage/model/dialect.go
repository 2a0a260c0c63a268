package model

import (
	"net/http"
	"regexp"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// dialect is the set of parameters that a server takes.
type dialect struct {
	maxTokens   bool // max_tokens in place of max_completion_tokens
	swapped     bool // the other of the two was refused already
	temperature bool
	schema      bool
}

var reasoningModel = regexp.MustCompile(`(^|/)(gpt-[5-9]|o[1-9])`)

// guessDialect starts from what is likeliest: reasoning models refuse max_tokens and a temperature, while local
// servers ignore max_completion_tokens and sample freely unless told not to.
func guessDialect(e *endpoint, name string) dialect {
	classic := !e.official && !reasoningModel.MatchString(name)
	return dialect{maxTokens: classic, temperature: classic, schema: true}
}

func (d *dialect) request(name string, p prompt) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{Model: name, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: p.system},
		{Role: openai.ChatMessageRoleUser, Content: p.user},
	}}
	if d.maxTokens {
		request.MaxTokens = maxAnswerTokens //nolint:staticcheck // the only limit that some servers know
	} else {
		request.MaxCompletionTokens = maxAnswerTokens
	}
	if d.temperature {
		request.Temperature = 0.01 // the library never sends 0
	}
	if d.schema {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: p.schema, Strict: true},
		}
	}
	return request
}

// adapt gives up the parameter that a failure names, and reports whether there was one. Each is given up once.
func (d *dialect) adapt(f failure) bool {
	if f.status != http.StatusBadRequest && f.status != http.StatusUnprocessableEntity {
		return false
	}
	names := func(parameter string) bool { return strings.Contains(f.message, parameter) }
	switch {
	case !d.swapped && (names("max_tokens") || names("max_completion_tokens")):
		d.maxTokens, d.swapped = !d.maxTokens, true
	case d.temperature && names("temperature"):
		d.temperature = false
	case d.schema && (names("response_format") || names("json_schema")):
		d.schema = false
	default:
		return false
	}
	return true
}
