package model

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	openai "github.com/sashabaranov/go-openai"
)

var errFiltered = fmt.Errorf("%w: the service's content filter stopped it", ErrRefused)

// failure is a failed request, whichever of the library's errors carried it.
type failure struct {
	status     int // 0 when no reply came
	kind, code string
	message    string
	network    bool
}

func failureOf(err error) failure {
	if api, ok := errors.AsType[*openai.APIError](err); ok {
		return failure{status: api.HTTPStatusCode, kind: api.Type, code: fmt.Sprint(api.Code), message: api.Message}
	}
	if request, ok := errors.AsType[*openai.RequestError](err); ok {
		return failure{status: request.HTTPStatusCode, message: string(request.Body)}
	}
	_, network := errors.AsType[*url.Error](err)
	return failure{message: err.Error(), network: network && !errors.Is(err, errRedirect)}
}

func (f failure) outOfQuota() bool {
	return f.kind == "insufficient_quota" || f.code == "insufficient_quota" || f.status == http.StatusPaymentRequired
}

// passing reports whether the same request may succeed in a moment.
func (f failure) passing() bool {
	return !f.outOfQuota() &&
		(f.network || f.status == http.StatusTooManyRequests || f.status == http.StatusRequestTimeout || f.status >= 500)
}

// lasting marks an error that every later call would meet too.
type lasting struct{ error }

func (l lasting) Unwrap() error { return l.error }

// explain names the cause of a failed request and the next step.
func (c *Client) explain(err error) error {
	f, host := failureOf(err), c.endpoint.host
	stop := func(format string, args ...any) error {
		return lasting{fmt.Errorf("%w: %s", ErrUnavailable, fmt.Sprintf(format, args...))}
	}
	switch {
	case f.code == "content_filter":
		return errFiltered
	case f.outOfQuota():
		return stop("the account at %s has no quota left\nAdd credit, or pass --no-model", host)
	case f.status == http.StatusUnauthorized:
		// The service's message is left out, as it echoes part of the key.
		return stop("%s refused the key\nCheck %s", host, c.endpoint.keyVar)
	case f.status == http.StatusForbidden:
		return stop("%s denied access to %s: %s\nCheck the rights of %s", host, c.name, c.quote(f.message), c.endpoint.keyVar)
	case f.status == http.StatusNotFound:
		return stop("%s does not know %s: %s\nCheck model.name in darn.yaml (on Azure, the deployment's name) and the base URL",
			host, c.name, c.quote(f.message))
	case errors.Is(err, errRedirect):
		return stop("%s answered with a redirect\nSet the base URL to the final address", host)
	case f.network:
		return fmt.Errorf("%w: cannot reach %s: %s\nCheck the base URL and the network", ErrUnavailable, host, c.quote(f.message))
	case f.status == 0:
		return fmt.Errorf("%w: %s sent no chat completion: %s\nCheck the base URL; most end in /v1", ErrUnavailable, host, c.quote(f.message))
	default:
		return fmt.Errorf("%w: %s answered %d: %s", ErrUnavailable, host, f.status, c.quote(f.message))
	}
}
