// Package model is a stand-in for a chat-completions service. It answers from a script, and refuses the requests that
// the real services refuse.
package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Key is the only API key that the stand-in accepts.
const Key = "sk-standin-0123456789abcdefghij"

// Flavour is the service whose habits the stand-in follows.
type Flavour int

// The flavours.
const (
	OpenAI    Flavour = iota
	Azure             // deployments, API versions and the api-key header
	Ollama            // no max_completion_tokens, and a context of 4,096 tokens
	Anthropic         // ignores response_format, and so answers in a code fence
)

// Options set up a stand-in. The zero value is OpenAI with gpt-5.4.
type Options struct {
	Flavour Flavour
	Model   string // the one model or deployment that exists
	// Reasoning gives a model of any name the limits of a reasoning model. Names that start with gpt-5 have them anyway.
	Reasoning bool
}

// Request is a request that reached the script.
type Request struct {
	Path         string
	System, User string
	Schema       json.RawMessage // nil without response_format
	Temperature  *float64
	MaxTokens    int // from whichever parameter the flavour honours; 0 for none
}

// Script decides the reply to a request. Calls may overlap.
type Script func(Request) Reply

// Server is a running stand-in.
type Server struct {
	URL string // without a path

	options Options
	script  Script
	server  *httptest.Server

	mu       sync.Mutex
	requests []Request
}

// Start serves the script on loopback until Close.
func Start(options Options, script Script) *Server {
	options.Model = cmp.Or(options.Model, "gpt-5.4")
	options.Reasoning = options.Reasoning || strings.HasPrefix(options.Model, "gpt-5")
	s := &Server{options: options, script: script}
	mux := http.NewServeMux()
	if options.Flavour == Azure {
		mux.HandleFunc("POST /openai/v1/chat/completions", s.serve)
		mux.HandleFunc("POST /openai/deployments/{deployment}/chat/completions", s.serve)
	} else {
		mux.HandleFunc("POST /v1/chat/completions", s.serve)
	}
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL
	return s
}

// Close stops the server.
func (s *Server) Close() { s.server.Close() }

// Env is the NAME=value pairs that point darn at the stand-in, and at no other service.
func (s *Server) Env() []string {
	if s.options.Flavour == Azure {
		return []string{"AZURE_OPENAI_API_KEY=" + Key, "AZURE_OPENAI_ENDPOINT=" + s.URL, "OPENAI_API_KEY=", "OPENAI_API_VERSION="}
	}
	return []string{"OPENAI_API_KEY=" + Key, "OPENAI_BASE_URL=" + s.URL + "/v1", "AZURE_OPENAI_API_KEY="}
}

// Requests are those that reached the script, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request, refusal := s.admit(r)
	if refusal != nil {
		write(w, *refusal)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	reply := s.script(request)
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	if reply.Status == 0 {
		reply.Status, reply.Body = http.StatusOK, s.completion(request, reply)
	}
	write(w, reply)
}

func write(w http.ResponseWriter, reply Reply) {
	w.Header().Set("Content-Type", "application/json")
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(reply.Status)
	_, _ = fmt.Fprint(w, reply.Body)
}

// reasoningTokens are spent before the first token of a reasoning model's answer.
const reasoningTokens = 1400

func tokens(text string) int { return (len(text) + 3) / 4 }

func (s *Server) completion(request Request, reply Reply) string {
	content, finish, spent := reply.Content, cmp.Or(reply.FinishReason, "stop"), tokens(reply.Content)
	if s.options.Flavour == Anthropic {
		content = "```json\n" + content + "\n```"
	}
	if s.options.Reasoning {
		spent += reasoningTokens
	}
	if request.MaxTokens > 0 && spent > request.MaxTokens {
		content, finish, spent = "", "length", request.MaxTokens
	}
	message := object{"role": "assistant", "content": content, "refusal": nil}
	if reply.Refusal != "" {
		message["content"], message["refusal"] = nil, reply.Refusal
	}
	prompt := tokens(request.System + request.User)
	return encode(object{
		"id": "chatcmpl-standin", "object": "chat.completion", "created": time.Now().Unix(), "model": s.options.Model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": prompt, "completion_tokens": spent, "total_tokens": prompt + spent},
	})
}
