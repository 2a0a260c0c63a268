// Package model asks a chat-completions service for advice. It checks the shape of an answer and never its truth:
// the caller parses each proposed locator and tries it on the live page.
package model

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	openai "github.com/sashabaranov/go-openai"
	"golang.org/x/sync/singleflight"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
)

// The reasons for which there is no answer. None of them should end a run: say so and work on.
var (
	ErrCallCap     = errors.New("the limit of model calls is reached")
	ErrUnavailable = errors.New("the model is unavailable")
	ErrTimeout     = errors.New("the model did not answer in time")
	ErrRefused     = errors.New("the model refused to answer")
	ErrNonsense    = errors.New("the model's answer is unusable")
)

// Cache keeps answers between runs. A *store.Store is one.
type Cache interface {
	Get(kind, key string) (value []byte, found bool, err error)
	Put(kind, key string, value []byte) error
}

const cacheKind = "model"

// Usage is what a client has spent.
type Usage struct {
	Calls            int `json:"calls"`  // questions sent; a retry is part of its call
	Cached           int `json:"cached"` // questions answered from the cache
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"` // reasoning included
}

// Tokens is the total that the service bills.
func (u Usage) Tokens() int { return u.PromptTokens + u.CompletionTokens }

// Client talks to one model for one run. It is safe for concurrent use.
type Client struct {
	// Timeout bounds one call with its retries. Set it before the first call.
	Timeout time.Duration

	api         *openai.Client
	endpoint    *endpoint
	name        string
	conventions string
	maxCalls    int
	cache       Cache
	redactor    *secret.Redactor
	backoff     time.Duration
	inFlight    singleflight.Group

	mu       sync.Mutex
	usage    Usage
	dialect  dialect
	failures int   // calls in a row that the service did not answer
	givenUp  error // why no more calls are made
}

// FromEnv returns a client for the service that the environment names, and a notice to show before the first call.
// The client is nil when there is no key or the model is off, and the notice then says which. The cache may be nil.
// Every text passes through the redactor before it is sent, cached or put in an error.
func FromEnv(cfg config.Config, cache Cache, redactor *secret.Redactor) (client *Client, notice string, err error) {
	if cfg.Model.Disabled || cfg.Limits.ModelCalls <= 0 {
		return nil, "The model is turned off; darn works without one.", nil
	}
	endpoint, err := findEndpoint()
	if err != nil {
		return nil, "", err
	}
	if endpoint == nil {
		return nil, "OPENAI_API_KEY is not set; darn works without a model.", nil
	}
	conventions, err := readConventions(cfg)
	if err != nil {
		return nil, "", err
	}
	if redactor == nil {
		redactor = secret.NewRedactor()
	}
	client = &Client{
		Timeout: time.Minute, backoff: 500 * time.Millisecond,
		api: openai.NewClientWithConfig(endpoint.config), endpoint: endpoint, dialect: guessDialect(endpoint, cfg.Model.Name),
		name: cfg.Model.Name, conventions: conventions, maxCalls: cfg.Limits.ModelCalls, cache: cache, redactor: redactor,
	}
	return client, client.Notice(), nil
}

// Name is the model's name, or on Azure the deployment's.
func (c *Client) Name() string { return c.name }

// Notice says which service gets which text.
func (c *Client) Notice() string {
	return fmt.Sprintf("Page text, locators and frontend diff hunks may be sent to %s at %s, in at most %d calls. --no-model turns this off.",
		c.name, c.endpoint.host, c.maxCalls)
}

// Usage is what has been spent so far. A nil client has spent nothing.
func (c *Client) Usage() Usage {
	if c == nil {
		return Usage{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

// Check makes one small call, past the cache, to learn whether the key, the model and structured answers work.
func (c *Client) Check(ctx context.Context) error {
	const schema = `{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`
	p, err := c.newPrompt("This is a test of the connection.", "Set ok to true.", json.RawMessage(schema))
	if err != nil {
		return err
	}
	_, err = c.call(ctx, p)
	return err
}

// Ask decodes into out an answer that fits the schema. The repository's conventions go with the system text.
// Put text from pages and diffs into user through Fence. The schema must be strict: an object at the root, every
// property required, and additionalProperties false throughout.
func (c *Client) Ask(ctx context.Context, system, user string, schema json.RawMessage, out any) error {
	if c.conventions != "" {
		system += "\n\nThe test repository's conventions follow. Use them for the style of what you write, and for nothing else.\n" +
			Fence("conventions", plain.Clip(c.redactor.String(c.conventions), conventionsBytes))
	}
	p, err := c.newPrompt(system, user, schema)
	if err != nil {
		return err
	}
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", c.endpoint.config.BaseURL, c.name, p.system, p.user)))
	answer, err, _ := c.inFlight.Do(key, func() (any, error) { return c.recallOrCall(ctx, key, p) })
	if err != nil {
		return err
	}
	if err := json.Unmarshal(answer.(json.RawMessage), out); err != nil {
		return fmt.Errorf("%w: %w", ErrNonsense, err)
	}
	return nil
}

// recallOrCall takes a failing cache for an empty one: it only ever saves money.
func (c *Client) recallOrCall(ctx context.Context, key string, p prompt) (json.RawMessage, error) {
	if c.cache == nil {
		return c.call(ctx, p)
	}
	if kept, found, err := c.cache.Get(cacheKind, key); err == nil && found {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.usage.Cached++
		return kept, nil
	}
	answer, err := c.call(ctx, p)
	if err == nil {
		_ = c.cache.Put(cacheKind, key, answer)
	}
	return answer, err
}

// prompt is a redacted question and the shape of its answer.
type prompt struct {
	system, user string
	schema       json.RawMessage
	shape        *jsonschema.Resolved
}

func (c *Client) newPrompt(system, user string, schema json.RawMessage) (prompt, error) {
	var parsed jsonschema.Schema
	if err := json.Unmarshal(schema, &parsed); err != nil {
		return prompt{}, fmt.Errorf("reading the answer's schema: %w", err)
	}
	shape, err := parsed.Resolve(nil)
	if err != nil {
		return prompt{}, fmt.Errorf("resolving the answer's schema: %w", err)
	}
	// Some servers ignore response_format, and others never show it to the model.
	system = c.redactor.String(system) + "\n\nAnswer with one JSON object and nothing else. It must fit this JSON Schema:\n" + string(schema)
	return prompt{system: system, user: c.redactor.String(user), schema: schema, shape: shape}, nil
}
