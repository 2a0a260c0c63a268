// Package drone reads the logs of failed Drone builds, and restarts them.
package drone

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/darn-dev/darn/prstate/hub"
)

const maxReply = 256 << 20

// Client talks to the server in DRONE_SERVER and to no other, as anyone who can push can post a link to a build.
type Client struct{ server, token string }

// New reads DRONE_SERVER and DRONE_TOKEN.
func New(getenv func(string) string) Client {
	return Client{strings.TrimRight(strings.TrimSpace(getenv("DRONE_SERVER")), "/"), strings.TrimSpace(getenv("DRONE_TOKEN"))}
}

// Build names a build.
type Build struct {
	Repo   hub.Repo
	Number string
}

func (b Build) String() string { return fmt.Sprintf("Drone build %s of %s", b.Number, b.Repo) }

func (b Build) path() string { return fmt.Sprintf("/api/repos/%s/builds/%s", b.Repo, b.Number) }

var buildPath = regexp.MustCompile(`^([^/]+/[^/]+)/(\d{1,10})(?:/[\d/]*)?$`)

// BuildAt returns the build behind a commit status's link, if that is a build of repo on this server.
func (c Client) BuildAt(link string, repo hub.Repo) (Build, bool) {
	path, ours := strings.CutPrefix(link, c.server+"/")
	m := buildPath.FindStringSubmatch(path)
	if c.server == "" || !ours || m == nil || !strings.EqualFold(m[1], repo.String()) {
		return Build{}, false
	}
	return Build{repo, m[2]}, true
}

// FailedLogs returns the output of each step that failed the build.
func (c Client) FailedLogs(ctx context.Context, build Build) ([]string, error) {
	var found struct {
		Stages []struct {
			Number int
			Steps  []struct {
				Number int
				Status string
			}
		}
	}
	if err := c.call(ctx, http.MethodGet, build.path(), &found); err != nil {
		return nil, fmt.Errorf("could not read %s: %w", build, err)
	}
	var logs []string
	for _, stage := range found.Stages {
		for _, step := range stage.Steps {
			// A step whose failure is ignored counts too: a pipeline may let its tests fail, to send the report later.
			if step.Status != "failure" && step.Status != "error" && step.Status != "killed" {
				continue
			}
			var lines []struct{ Out string }
			if err := c.call(ctx, http.MethodGet, fmt.Sprintf("%s/logs/%d/%d", build.path(), stage.Number, step.Number), &lines); err != nil {
				return nil, fmt.Errorf("could not read the log of %s: %w", build, err)
			}
			var log strings.Builder
			for _, line := range lines {
				log.WriteString(strings.TrimSuffix(line.Out, "\n") + "\n")
			}
			logs = append(logs, log.String())
		}
	}
	return logs, nil
}

// Restart builds the same commit again, and returns the new build.
func (c Client) Restart(ctx context.Context, build Build) (Build, error) {
	var fresh struct{ Number json.Number }
	if err := c.call(ctx, http.MethodPost, build.path(), &fresh); err != nil {
		return Build{}, fmt.Errorf("could not restart %s: %w", build, err)
	}
	return Build{build.Repo, fresh.Number.String()}, nil
}

func (c Client) call(ctx context.Context, method, path string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, c.server+path, nil)
	if err != nil {
		return fmt.Errorf("%w\nCheck DRONE_SERVER", err)
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	client := http.Client{Timeout: 2 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("%w\nCheck DRONE_SERVER", err)
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(http.MaxBytesReader(nil, response.Body, maxReply)).Decode(reply)
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("the server answered %s\nSet DRONE_TOKEN to the token of a user with write access to that repository", response.Status)
	case http.StatusBadRequest:
		return fmt.Errorf("the server answered %s\nA blocked or declined build has to be approved in Drone", response.Status)
	default:
		return fmt.Errorf("the server answered %s\nCheck DRONE_SERVER, and try again", response.Status)
	}
}
