// Package hub is darn's GitHub client: credentials, rate limits, paging, and posts that are found again by a marker.
package hub

import (
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/google/go-github/v66/github"
)

// Options hold what a client takes from its surroundings. Each may be nil.
type Options struct {
	Getenv   func(string) string
	Progress func(string)
	Sleep    func(context.Context, time.Duration) error
}

// WithDefaults fills in the process's environment, silence and the real clock.
func (o Options) WithDefaults() Options {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	if o.Sleep == nil {
		o.Sleep = sleep
	}
	return o
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// Client is go-github with darn's credentials and patience.
type Client struct {
	*github.Client
	Host Host
	// Source names where the credentials came from, and is empty when there are none.
	Source string

	credentials credentials
}

// Connect finds the host and the credentials. It sends nothing.
func Connect(ctx context.Context, options Options) (*Client, error) {
	client, err := connect(ctx, options)
	if err == nil && client.Source == "" {
		return nil, errNoToken(client.Host)
	}
	return client, err
}

func connect(ctx context.Context, options Options) (*Client, error) {
	options = options.WithDefaults()
	host, err := FindHost(options.Getenv)
	if err != nil {
		return nil, err
	}
	patient := &patientTransport{next: http.DefaultTransport, options: options}
	client := &Client{Host: host}
	if client.credentials, client.Source, err = findCredentials(ctx, host, options.Getenv, patient); err != nil {
		return nil, err
	}
	client.Client = newAPI(host, &authTransport{next: patient, api: host.API, credentials: client.credentials})
	return client, nil
}

func newAPI(host Host, transport http.RoundTripper) *github.Client {
	api := github.NewClient(&http.Client{Transport: transport})
	api.BaseURL, api.UserAgent = host.API, "darn"
	return api
}

// All walks every page of a list, and ends after yielding an error.
func All[T any](list func(page github.ListOptions) ([]T, *github.Response, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page := 1; page != 0; {
			items, response, err := list(github.ListOptions{Page: page, PerPage: 100})
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			page = response.NextPage
		}
	}
}

// Collect gathers every page of a list.
func Collect[T any](list func(page github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var items []T
	for item, err := range All(list) {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// Download saves an artifact or a log from the short-lived address that GitHub gave. That is another host, so
// the request carries no token.
func Download(ctx context.Context, address *url.URL, path string, limit int64) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("download from %s: %w", address.Host, withoutURL(err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("download from %s: %s", address.Host, response.Status)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(response.Body, limit+1))
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if size > limit {
		return fmt.Errorf("the download is larger than %d MB", limit>>20)
	}
	return err
}
