package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/darn-dev/darn/internal/plain"
)

const (
	maxAnswerTokens = 8000 // reasoning counts towards it
	maxRetries      = 2
	// maxFailures unanswered calls in a row end the asking, so that a dead service does not cost a timeout for each break.
	maxFailures = 2
)

// call sends one prompt within the run's limits, and returns an answer that fits its schema.
func (c *Client) call(ctx context.Context, p prompt) (json.RawMessage, error) {
	if err := c.admit(); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	response, err := c.send(limited, p)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		err = fmt.Errorf("%w: nothing came from %s in %s", ErrTimeout, c.endpoint.host, c.Timeout)
	default:
		err = c.explain(err)
	}
	c.record(response.Usage, err)
	if err != nil {
		return nil, err
	}
	return c.read(response, p)
}

func (c *Client) admit() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.givenUp != nil {
		return c.givenUp
	}
	if c.usage.Calls >= c.maxCalls {
		return fmt.Errorf("%w (%d)\nRaise limits.model_calls in darn.yaml to ask more", ErrCallCap, c.maxCalls)
	}
	c.usage.Calls++
	return nil
}

func (c *Client) record(usage openai.Usage, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.PromptTokens += usage.PromptTokens
	c.usage.CompletionTokens += usage.CompletionTokens
	if err == nil || errors.Is(err, ErrRefused) {
		c.failures = 0
		return
	}
	c.failures++
	if c.failures >= maxFailures || errors.As(err, new(lasting)) {
		c.givenUp = err
	}
}

// send retries what may pass, and rewords a request whose parameters the server does not know.
func (c *Client) send(ctx context.Context, p prompt) (openai.ChatCompletionResponse, error) {
	c.mu.Lock()
	dialect := c.dialect
	c.mu.Unlock()
	for retries := 0; ; {
		response, err := c.api.CreateChatCompletion(ctx, dialect.request(c.name, p))
		if err == nil {
			c.mu.Lock()
			c.dialect = dialect
			c.mu.Unlock()
			return response, nil
		}
		failure := failureOf(err)
		if dialect.adapt(failure) {
			continue
		}
		wait := retryAfter(response.Header(), c.backoff<<retries)
		if deadline, _ := ctx.Deadline(); !failure.passing() || retries == maxRetries || wait > time.Until(deadline) {
			return response, err
		}
		retries++
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return response, ctx.Err()
		}
	}
}

func retryAfter(header http.Header, otherwise time.Duration) time.Duration {
	if ms, err := strconv.Atoi(header.Get("Retry-After-Ms")); err == nil {
		return time.Duration(ms) * time.Millisecond
	}
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second
	}
	return otherwise
}

// wrapped finds the JSON of a server that ignores response_format: after its thinking, perhaps in a code fence.
var wrapped = regexp.MustCompile("(?s)^(?:<think>.*?</think>)?\\s*(?:```(?:json)?)?(.*?)(?:```)?$")

func (c *Client) read(response openai.ChatCompletionResponse, p prompt) (json.RawMessage, error) {
	if len(response.Choices) == 0 {
		return nil, fmt.Errorf("%w: it is empty", ErrNonsense)
	}
	choice := response.Choices[0]
	switch {
	case choice.Message.Refusal != "":
		return nil, fmt.Errorf("%w: %s", ErrRefused, c.quote(choice.Message.Refusal))
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return nil, errFiltered
	case choice.FinishReason == openai.FinishReasonLength:
		return nil, fmt.Errorf("%w: it was cut off at the token limit", ErrNonsense)
	}
	answer := json.RawMessage(c.redactor.String(wrapped.FindStringSubmatch(strings.TrimSpace(choice.Message.Content))[1]))
	var value any
	if err := json.Unmarshal(answer, &value); err != nil {
		return nil, fmt.Errorf("%w: it is not JSON", ErrNonsense)
	}
	if err := p.shape.Validate(value); err != nil {
		return nil, fmt.Errorf("%w: it does not fit the schema: %s", ErrNonsense, c.quote(err.Error()))
	}
	return answer, nil
}

// quote makes the service's words fit to show.
func (c *Client) quote(text string) string {
	return plain.Clip(plain.Line(c.redactor.String(text)), 300)
}
