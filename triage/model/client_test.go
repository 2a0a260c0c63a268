package model

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	standin "github.com/darn-dev/darn/internal/standin/model"
	"github.com/darn-dev/darn/triage/store"
)

var rot = standin.Advice("rot", true, "Renamed.", "getByRole('button', { name: 'Store' })")

func serve(t *testing.T, options standin.Options, replies ...standin.Reply) *standin.Server {
	t.Helper()
	server := standin.Start(options, standin.InTurn(replies...))
	t.Cleanup(server.Close)
	for _, pair := range server.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return server
}

func connect(t *testing.T, cfg config.Config, cache Cache) *Client {
	t.Helper()
	t.Setenv("QA_PASSWORD", `hunter2"secret`)
	client, _, err := FromEnv(cfg, cache, nil)
	if err != nil || client == nil {
		t.Fatalf("FromEnv = %v, %v", client, err)
	}
	client.backoff = time.Millisecond
	return client
}

func advise(t *testing.T, client *Client, locator string) error {
	_, err := client.Advise(t.Context(), Question{Locator: locator})
	return err
}

func TestNoticeSaysWhoGetsTheTextOrWhyNobodyDoes(t *testing.T) {
	server := serve(t, standin.Options{}, rot)
	cfg := config.Default()
	if _, notice, _ := FromEnv(cfg, nil, nil); !strings.Contains(notice, "gpt-5.4 at "+strings.TrimPrefix(server.URL, "http://")) {
		t.Errorf("notice = %q", notice)
	}
	cfg.Model.Disabled = true
	if client, notice, err := FromEnv(cfg, nil, nil); client != nil || err != nil || !strings.Contains(notice, "turned off") {
		t.Errorf("off: %v, %q, %v", client, notice, err)
	}
	t.Setenv("OPENAI_API_KEY", "")
	if client, notice, err := FromEnv(config.Default(), nil, nil); client != nil || err != nil || !strings.Contains(notice, "OPENAI_API_KEY") {
		t.Errorf("no key: %v, %q, %v", client, notice, err)
	}
}

func TestBadAddressIsBadInput(t *testing.T) {
	serve(t, standin.Options{}, rot)
	for _, address := range []string{"localhost:11434", "ftp://127.0.0.1", "http://me:pw-1234@127.0.0.1/v1"} {
		t.Setenv("OPENAI_BASE_URL", address)
		if _, _, err := FromEnv(config.Default(), nil, nil); !errors.Is(err, fault.ErrInput) || strings.Contains(err.Error(), "pw-1234") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestEveryServiceIsSpokenToInItsDialect(t *testing.T) {
	for name, c := range map[string]struct {
		options       standin.Options
		version, path string
		schema, cool  bool
	}{
		"OpenAI":           {standin.Options{Model: "gpt-5.4"}, "", "/v1/", true, false},
		"Azure":            {standin.Options{Flavour: standin.Azure, Model: "qa", Reasoning: true}, "", "/openai/v1/", true, false},
		"Azure, versioned": {standin.Options{Flavour: standin.Azure, Model: "qa"}, "2024-10-21", "/openai/deployments/qa/", true, false},
		"Azure, too old":   {standin.Options{Flavour: standin.Azure, Model: "qa"}, "2023-05-15", "/openai/deployments/qa/", false, false},
		"Ollama":           {standin.Options{Flavour: standin.Ollama, Model: "qwen3"}, "", "/v1/", true, true},
		"Anthropic":        {standin.Options{Flavour: standin.Anthropic, Model: "claude"}, "", "/v1/", true, true},
		"proxied reasoner": {standin.Options{Model: "house", Reasoning: true}, "", "/v1/", true, false},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, c.options, rot)
			t.Setenv("OPENAI_API_VERSION", c.version)
			cfg := config.Default()
			cfg.Model.Name = c.options.Model
			if err := advise(t, connect(t, cfg, nil), "a"); err != nil {
				t.Fatal(err)
			}
			got := server.Requests()[0]
			if got.Path != c.path+"chat/completions" || (got.Schema != nil) != c.schema || (got.Temperature != nil) != c.cool ||
				got.MaxTokens != maxAnswerTokens || !strings.Contains(got.System, adviceSchema) {
				t.Errorf("request = %+v", got)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	type replies = []standin.Reply
	for name, c := range map[string]struct {
		replies  replies
		want     error
		says     string
		requests int
	}{
		"rate limit passes": {replies{standin.RateLimited(time.Millisecond), standin.BadGateway(), rot}, nil, "", 3},
		"long rate limit":   {replies{standin.RateLimited(time.Hour)}, ErrUnavailable, "429", 1},
		"outage":            {replies{standin.BadGateway()}, ErrUnavailable, "502", 3},
		"quota":             {replies{standin.OutOfQuota()}, ErrUnavailable, "no quota", 1},
		"redirect":          {replies{{Status: http.StatusTemporaryRedirect, Header: map[string]string{"Location": "/v1/chat/completions"}}}, ErrUnavailable, "redirect", 1},
		"web page":          {replies{{Status: http.StatusOK, Body: "<html>"}}, ErrUnavailable, "no chat completion", 1},
		"huge":              {replies{{Status: http.StatusOK, Body: strings.Repeat(" ", maxResponseBytes+1)}}, ErrUnavailable, "too large", 1},
		"refusal":           {replies{{Refusal: "I\x1b[2J will not"}}, ErrRefused, "I will not", 1},
		"filtered answer":   {replies{{FinishReason: "content_filter"}}, ErrRefused, "filter", 1},
		"filtered prompt":   {replies{standin.Error(http.StatusBadRequest, "", "content_filter", "no")}, ErrRefused, "filter", 1},
		"cut off":           {replies{{FinishReason: "length"}}, ErrNonsense, "cut off", 1},
		"no choices":        {replies{{Status: http.StatusOK, Body: `{"choices":[]}`}}, ErrNonsense, "empty", 1},
		"prose":             {replies{{Content: "It is rot."}}, ErrNonsense, "not JSON", 1},
		"missing fields":    {replies{{Content: `{"verdict":"rot"}`}}, ErrNonsense, "schema", 1},
		"unknown verdict":   {replies{standin.Advice("fine", true, "")}, ErrNonsense, "schema", 1},
		"thinking aloud":    {replies{{Content: "<think>{hm}</think>\n" + rot.Content}}, nil, "", 1},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, standin.Options{}, c.replies...)
			err := advise(t, connect(t, config.Default(), nil), "a")
			if !errors.Is(err, c.want) || (err != nil && !strings.Contains(err.Error(), c.says)) || len(server.Requests()) != c.requests {
				t.Errorf("got %v after %d requests", err, len(server.Requests()))
			}
		})
	}
}

func TestASilentServiceIsGivenUp(t *testing.T) {
	serve(t, standin.Options{}, standin.Reply{Delay: time.Minute})
	client := connect(t, config.Default(), nil)
	client.Timeout = 20 * time.Millisecond
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := client.Check(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	for range 5 {
		if err := advise(t, client, "a"); !errors.Is(err, ErrTimeout) {
			t.Fatal(err)
		}
	}
	if calls := client.Usage().Calls; calls != 1+maxFailures {
		t.Errorf("%d calls", calls)
	}
}

func TestCheckNamesTheVariableAndNotTheKey(t *testing.T) {
	serve(t, standin.Options{}, standin.JSON(map[string]bool{"ok": true}))
	if err := connect(t, config.Default(), nil).Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Setenv("OPENAI_API_KEY", "sk-wrong-key-0123456789")
	err := connect(t, config.Default(), nil).Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "OPENAI_API_KEY") || strings.Contains(err.Error(), "sk-") {
		t.Errorf("got %v", err)
	}
}

var _ Cache = (*store.Store)(nil)

// mapCache needs no lock: the client asks one question once at a time.
type mapCache map[string][]byte

func (m mapCache) Put(kind, key string, value []byte) error {
	m[kind+key] = value
	return nil
}

func (m mapCache) Get(kind, key string) ([]byte, bool, error) {
	value, found := m[kind+key]
	return value, found, nil
}

func TestGoodAnswersAreCachedAndCallsAreCapped(t *testing.T) {
	server := serve(t, standin.Options{}, standin.Reply{Content: "nonsense"}, rot)
	cfg, cache := config.Default(), mapCache{}
	cfg.Limits.ModelCalls = 2
	client := connect(t, cfg, cache)
	if err := advise(t, client, "a"); !errors.Is(err, ErrNonsense) {
		t.Fatal(err)
	}
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if err := advise(t, client, "a"); err != nil {
				t.Error(err)
			}
		})
	}
	askers.Wait()
	if err := advise(t, client, "b"); !errors.Is(err, ErrCallCap) {
		t.Errorf("past the cap: %v", err)
	}
	if usage := client.Usage(); usage.Calls != 2 || usage.PromptTokens == 0 || usage.CompletionTokens == 0 {
		t.Errorf("usage = %+v", usage)
	}
	nextRun := connect(t, cfg, cache)
	if err := advise(t, nextRun, "a"); err != nil || nextRun.Usage() != (Usage{Cached: 1}) || len(server.Requests()) != 2 {
		t.Errorf("next run: %v, %+v", err, nextRun.Usage())
	}
}

func TestConventionsGoWithTheQuestion(t *testing.T) {
	server := serve(t, standin.Options{}, rot)
	cfg := config.Default()
	cfg.Root = t.TempDir()
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Prefer test ids.\r\nNo XPath.")
	if err = errors.Join(err, os.WriteFile(filepath.Join(cfg.Root, "AGENTS.md"), []byte(saved), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := advise(t, connect(t, cfg, nil), "a"); err != nil || !strings.Contains(server.Requests()[0].System, "\nPrefer test ids.\nNo XPath.\n") {
		t.Errorf("%v, %+v", err, server.Requests())
	}
	cfg.Model.Conventions = "STYLE.md"
	if _, _, err := FromEnv(cfg, nil, nil); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a missing configured file: %v", err)
	}
}
