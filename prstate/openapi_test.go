package prstate_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
)

// usedPaths are the parts of GitHub's description that darn calls. Loading all of it takes seconds.
var usedPaths = strings.Fields(strings.ReplaceAll(`/user /users/{username}/keys /app/installations/{installation_id}/access_tokens
	~ ~/installation ~/collaborators/{username}/permission ~/git/trees/{tree_sha} ~/git/blobs/{file_sha} ~/dispatches ~/commits ~/commits/{ref}/status
	~/issues ~/issues/comments/{comment_id} ~/issues/{issue_number} ~/issues/{issue_number}/comments
	~/pulls ~/pulls/{pull_number} ~/pulls/{pull_number}/files ~/deployments ~/deployments/{deployment_id}/statuses
	~/actions/runs ~/actions/runs/{run_id} ~/actions/runs/{run_id}/jobs ~/actions/runs/{run_id}/artifacts ~/actions/jobs/{job_id}/logs
	~/actions/runs/{run_id}/rerun-failed-jobs ~/actions/artifacts ~/actions/artifacts/{artifact_id}/{archive_format}`, "~", "/repos/{owner}/{repo}"))

var description struct {
	once sync.Once
	*openapi3.T
}

func loadDescription(t testing.TB) *openapi3.T {
	description.once.Do(func() {
		modules := testkit.NPM(t, "github-openapi", "@octokit/openapi@24.0.0")
		var whole struct {
			Paths      map[string]json.RawMessage
			Components map[string]map[string]json.RawMessage
		}
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(modules, "@octokit/openapi/generated/api.github.com.json"))), &whole); err != nil {
			t.Fatal(err)
		}
		paths, components := object{}, map[string]object{}
		reference := regexp.MustCompile(`"#/components/(\w+)/([^"]+)"`)
		var follow func(json.RawMessage)
		follow = func(part json.RawMessage) {
			for _, match := range reference.FindAllSubmatch(part, -1) {
				kind, name := string(match[1]), string(match[2])
				if components[kind] == nil {
					components[kind] = object{}
				}
				if components[kind][name] == nil {
					components[kind][name] = whole.Components[kind][name]
					follow(whole.Components[kind][name])
				}
			}
		}
		for _, path := range usedPaths {
			paths[path] = whole.Paths[path]
			follow(whole.Paths[path])
		}
		description.T = must(openapi3.NewLoader().LoadFromData(must(json.Marshal(
			object{"openapi": "3.0.3", "info": object{"title": "GitHub", "version": "1"}, "paths": paths, "components": components}))))
	})
	if description.T == nil {
		t.Fatal("GitHub's description did not load")
	}
	return description.T
}

// conformToOpenAPI runs after every test, on all that darn and the stand-in said to each other.
func conformToOpenAPI(t *testing.T, doc *openapi3.T, exchanges []standin.Exchange) {
	for _, exchange := range exchanges {
		if strings.HasPrefix(exchange.URL, standin.APIPath) {
			if err := validate(doc, exchange); err != nil {
				t.Errorf("%s %s does not follow GitHub's description: %.600s", exchange.Method, exchange.URL, err)
			}
		}
	}
}

func validate(doc *openapi3.T, exchange standin.Exchange) error {
	request := httptest.NewRequest(exchange.Method, strings.TrimPrefix(exchange.URL, standin.APIPath), bytes.NewReader(exchange.Body))
	request.Header = exchange.Header
	for _, path := range usedPaths {
		params, item := matchPath(path, request.URL.Path), doc.Paths.Value(path)
		if params == nil || item.GetOperation(request.Method) == nil {
			continue
		}
		options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true}
		input := &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Options: options,
			Route: &routers.Route{Spec: doc, Path: path, PathItem: item, Method: request.Method, Operation: item.GetOperation(request.Method)}}
		if err := openapi3filter.ValidateRequest(context.Background(), input); err != nil || exchange.Faulty {
			return err
		}
		// The description lists few of the refusals that GitHub gives, and leaves out the diff's media type.
		options.IncludeResponseStatus = exchange.Status < http.StatusBadRequest
		options.ExcludeResponseBody = strings.Contains(exchange.ReplyHeader.Get("Content-Type"), "diff")
		return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: input, Status: exchange.Status, Header: exchange.ReplyHeader, Body: io.NopCloser(bytes.NewReader(exchange.Reply)), Options: options,
		})
	}
	return errors.New("there is no such operation")
}

func matchPath(template, path string) map[string]string {
	names, values := strings.Split(template, "/"), strings.Split(path, "/")
	if len(names) != len(values) {
		return nil
	}
	params := map[string]string{}
	for i, name := range names {
		if strings.HasPrefix(name, "{") {
			params[strings.Trim(name, "{}")] = values[i]
		} else if name != values[i] {
			return nil
		}
	}
	return params
}

func TestTheDescriptionCatchesWrongRequestsAndReplies(t *testing.T) {
	t.Parallel()
	header := http.Header{"Content-Type": {"application/json"}}
	for want, exchange := range map[string]standin.Exchange{
		"no such operation": {Method: "DELETE", URL: "/repos/a/b/pulls"},
		`"base" is missing`: {Method: "POST", URL: "/repos/a/b/pulls", Header: header, Body: []byte(`{"head":"x"}`)},
		"is missing":        {Method: "GET", URL: "/repos/a/b/pulls/1", Header: header, Status: 200, ReplyHeader: header, Reply: []byte(`{"number":1}`)},
	} {
		if err := validate(loadDescription(t), exchange); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s %s: got %.300v, want %s", exchange.Method, exchange.URL, err, want)
		}
	}
}
