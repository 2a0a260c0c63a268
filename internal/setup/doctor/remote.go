package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/model"
)

func (e exam) environments(ctx context.Context) (findings []Finding) {
	names := e.cfg.EnvironmentNames()
	if len(names) == 0 {
		return []Finding{finding(Skipped, "Environments", "none in darn.yaml; darn takes --url, or the suite's own baseURL")}
	}
	for _, name := range names {
		subject := "Env " + name
		if e.cfg.Environments[name].NeedsPR() && e.pr == 0 {
			findings = append(findings, finding(Skipped, subject, "it exists for a pull request; pass --pr with the number of a deployed one"))
			continue
		}
		env, err := e.cfg.Resolve(name, e.pr)
		if err != nil {
			findings = append(findings, failure(subject, err))
			continue
		}
		for _, site := range [][2]string{{"url", env.URL}, {"baseline_url", env.BaselineURL}, {"version_url", env.VersionURL}} {
			if site[1] != "" {
				findings = append(findings, visit(ctx, subject, site[0], site[1]))
			}
		}
		if _, err := os.Stat(env.Baseline); env.Baseline != "" && err != nil {
			findings = append(findings, finding(Failed, subject, "its baseline cannot be read: %v\nRun darn record --env %s --output %s", err, name, env.Baseline))
		}
	}
	return findings
}

// A redirect, such as to a login, is answer enough.
var siteClient = &http.Client{
	Timeout:       15 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func visit(ctx context.Context, subject, key, address string) Finding {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return failure(subject, err)
	}
	response, err := siteClient.Do(request)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return finding(Warning, subject, "%s: %v\nTrust its certificate on this machine, or set ignoreHTTPSErrors in the Playwright config", address, err)
	} else if err != nil {
		return finding(Failed, subject, "%s does not answer: %v\nStart it or connect to its network, or correct %s in darn.yaml", address, err, key)
	}
	_ = response.Body.Close()
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError:
		return finding(Failed, subject, "%s answers %s\nMend the deployment; darn judges no test while it is down", address, response.Status)
	case status == http.StatusNotFound:
		return finding(Warning, subject, "%s answers %s\nCheck %s in darn.yaml", address, response.Status, key)
	}
	return finding(OK, subject, "%s answers %s", address, response.Status)
}

// A repair cannot be published without the essential permissions. The others each serve one feature.
type needs struct{ essential, optional []hub.Need }

var (
	onTests = needs{
		essential: []hub.Need{{Name: "contents", Write: true, For: "push the repair branch"}, {Name: "pull_requests", Write: true, For: "open the draft PR"}},
		optional:  []hub.Need{{Name: "actions", For: "fetch the recorded baseline"}, {Name: "issues", Write: true, For: "keep the nightly issue"}},
	}
	onFrontend = needs{
		essential: []hub.Need{{Name: "contents", For: "read the diff"}, {Name: "pull_requests", Write: true, For: "comment"}},
		optional: []hub.Need{
			{Name: "actions", Write: true, For: "read and restart failed runs"}, {Name: "statuses", For: "find the Drone build"},
			{Name: "deployments", For: "check the deployed commit"},
		},
	}
)

func (e exam) github(ctx context.Context) []Finding {
	client, err := hub.Connect(ctx, hub.Options{})
	if err != nil && e.cfg.Frontend == "" {
		return []Finding{finding(Skipped, "GitHub", "only --no-publish works, as %v", err)}
	} else if err != nil {
		return []Finding{failure("GitHub", err)}
	}
	var findings []Finding
	if repo, ok := e.found.Remote(ctx); ok {
		findings = permissions(ctx, client, repo, onTests)
	} else {
		findings = []Finding{finding(Warning, "GitHub", "this repository has no origin on GitHub, so darn cannot publish\nAdd one with git remote add origin URL")}
	}
	if e.cfg.Frontend == "" {
		return findings
	}
	repo, err := hub.ParseRepo(e.cfg.Frontend)
	if err != nil {
		return append(findings, failure("GitHub", err))
	}
	return append(findings, permissions(ctx, client, repo, onFrontend)...)
}

func permissions(ctx context.Context, client *hub.Client, repo hub.Repo, wanted needs) (findings []Finding) {
	if _, _, err := client.Repositories.Get(ctx, repo.Owner, repo.Name); err != nil {
		return []Finding{failure("GitHub", client.Explain(err, "read %s", repo))}
	}
	var unsure []string
	check := func(needs []hub.Need, lacking Status) {
		for _, need := range needs {
			if certain, err := client.Has(ctx, repo, need); err != nil {
				findings = append(findings, finding(lacking, "GitHub", "darn needs %s to %s, but %v", need, need.For, err))
			} else if !certain {
				unsure = append(unsure, need.String())
			}
		}
	}
	check(wanted.essential, Failed)
	check(wanted.optional, Warning)
	if len(unsure) > 0 {
		findings = append(findings, finding(Warning, "GitHub", "%s reads %s, but GitHub does not say what such a token may write\nCheck in its settings that it has %s",
			client.Source, repo, strings.Join(unsure, ", ")))
	}
	if findings == nil {
		return []Finding{finding(OK, "GitHub", "%s has all that darn needs on %s", client.Source, repo)}
	}
	return findings
}

func (e exam) model(ctx context.Context) []Finding {
	client, notice, err := model.FromEnv(e.cfg, nil, e.redactor)
	if err == nil && client == nil {
		return []Finding{finding(Skipped, "Model", "%s", notice)}
	}
	if err == nil {
		err = client.Check(ctx)
	}
	if err != nil {
		return []Finding{failure("Model", err)}
	}
	return []Finding{finding(OK, "Model", "%s answers", client.Name())}
}
