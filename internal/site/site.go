// Package site tells whether a deployment is up.
package site

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/darn-dev/darn/internal/fault"
)

// Check returns an environment failure if the site is down. Whether a certificate will do is for the suite's own
// settings to say.
func Check(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || address == "" {
		return err
	}
	if _, err = Visit(ctx, parsed); Untrusted(err) || ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return fault.Environment("the site at %s does not answer: %w\nNo test was judged. Start it, or pass another --url or --env", parsed.Host, err)
	}
	return nil
}

// Visit returns the status of a site's first page, and an error if the site is unreachable or fails as a whole.
// A 500 from that page alone may be the very bug.
func Visit(ctx context.Context, address *url.URL) (int, error) {
	status, err := statusOf(ctx, address)
	if status >= http.StatusInternalServerError {
		if other, _ := statusOf(ctx, address.JoinPath("favicon.ico")); other >= http.StatusInternalServerError || status >= http.StatusBadGateway {
			err = fmt.Errorf("%d %s", status, http.StatusText(status))
		}
	}
	return status, err
}

// Untrusted reports whether a visit failed on the site's certificate.
func Untrusted(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted
}

// statusOf follows no redirect, as a login on another host says nothing about this one.
func statusOf(ctx context.Context, address *url.URL) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return 0, err
	}
	client := http.Client{Timeout: 30 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err) // the address may hold a password
	}
	return response.StatusCode, response.Body.Close()
}
