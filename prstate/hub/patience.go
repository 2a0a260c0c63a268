package hub

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	maxWait     = 5 * time.Minute // for one request, over all its attempts
	maxAttempts = 4
	maxReply    = 100 << 20
	writeGap    = time.Second // GitHub asks for this between writes
)

// patientTransport waits out both rate limits, spaces writes, and repeats what is safe to repeat.
type patientTransport struct {
	next    http.RoundTripper
	options Options

	mutex     sync.Mutex
	nextWrite time.Time
}

func (t *patientTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if request.Method != http.MethodGet && !strings.HasSuffix(request.URL.Path, "/access_tokens") {
		if err := t.spaceWrite(ctx); err != nil {
			return nil, err
		}
	}
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		response, body, err := t.send(request)
		wait, limited := rateLimitWait(response, body, attempt)
		switch {
		case limited && (waited+wait > maxWait || attempt == maxAttempts):
			return nil, &Error{http.StatusTooManyRequests, fmt.Sprintf("GitHub's rate limit holds until %s\n"+
				"Run darn again after that; it repeats nothing", time.Now().Add(wait).UTC().Format("15:04 MST"))}
		case limited:
			t.options.Progress(fmt.Sprintf("Waiting %s for GitHub's rate limit", wait.Round(time.Second)))
		// A POST that failed on the way back may have worked, so only a later run, which looks first, may repeat it.
		case (err != nil || response.StatusCode >= 500) && request.Method != http.MethodPost && attempt < 3:
			wait = time.Duration(attempt) * 500 * time.Millisecond
		case err != nil:
			return nil, err
		default:
			// On seeing 0 here, go-github would fail the next call by itself instead of letting it wait.
			response.Header.Del("X-RateLimit-Remaining")
			response.Header.Del("X-RateLimit-Reset")
			return response, nil
		}
		if err := t.options.Sleep(ctx, wait); err != nil {
			return nil, err
		}
		waited += wait
	}
}

func (t *patientTransport) spaceWrite(ctx context.Context) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	defer func() { t.nextWrite = time.Now().Add(writeGap) }()
	if wait := time.Until(t.nextWrite); wait > 0 {
		return t.options.Sleep(ctx, wait)
	}
	return nil
}

// send makes one attempt and reads the whole reply, so that one deadline covers both.
func (t *patientTransport) send(request *http.Request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(request.Context(), time.Minute)
	defer cancel()
	request = request.Clone(ctx)
	if request.GetBody != nil {
		var err error
		if request.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReply))
	_ = response.Body.Close()
	if err != nil {
		return nil, nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}

// rateLimitWait follows GitHub's order: Retry-After, then the reset time, then a minute that doubles.
func rateLimitWait(response *http.Response, body []byte, attempt int) (time.Duration, bool) {
	if response == nil || response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && response.Header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second, true
	}
	limited := response.StatusCode == http.StatusTooManyRequests || bytes.Contains(body, []byte("rate limit"))
	return time.Minute << (attempt - 1), limited
}
