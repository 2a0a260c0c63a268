package doctor

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/prstate"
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
		for _, place := range [][2]string{{"url", env.URL}, {"baseline_url", env.BaselineURL}, {"version_url", env.VersionURL}} {
			if place[1] != "" {
				findings = append(findings, visit(ctx, subject, place[0], place[1]))
			}
		}
		if env.Baseline == "" && env.BaselineURL == "" {
			findings = append(findings, finding(Warning, subject,
				"it has no baseline, so outside CI most renames go to review\nSet its baseline_url in darn.yaml, or its baseline to a file from darn record"))
		}
		if _, err := os.Stat(env.Baseline); env.Baseline != "" && err != nil {
			findings = append(findings, finding(Failed, subject, "its baseline cannot be read: %v\nRun darn record --env %s --output %s", err, name, env.Baseline))
		}
	}
	return findings
}

func visit(ctx context.Context, subject, key, address string) Finding {
	parsed, err := config.ParseURL(address)
	if err != nil {
		return failure(subject, err)
	}
	status, err := site.Visit(ctx, parsed)
	answer := fmt.Sprintf("%s answers %d %s", address, status, http.StatusText(status))
	switch {
	case site.Untrusted(err):
		return finding(Warning, subject, "%s: %v\nTrust its certificate on this machine, or set ignoreHTTPSErrors in the Playwright config", address, err)
	case err != nil && status == 0:
		return finding(Failed, subject, "%s does not answer: %v\nStart it or connect to its network, or correct %s in darn.yaml", address, err, key)
	case err != nil:
		return finding(Failed, subject, "%s\nMend the deployment; darn judges no test while it is down", answer)
	case status == http.StatusNotFound || status >= http.StatusInternalServerError:
		return finding(Warning, subject, "%s\nCheck that page, and %s in darn.yaml", answer, key)
	}
	return finding(OK, subject, "%s", answer)
}

func (e exam) github(ctx context.Context) (findings []Finding) {
	source, all, err := prstate.CheckAccess(ctx, e.cfg, hub.Options{})
	if err != nil && e.cfg.Frontend == "" {
		return []Finding{finding(Skipped, "GitHub", "only --no-publish works, as %v", err)}
	} else if err != nil {
		return []Finding{failure("GitHub", err)}
	}
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].Repo == all[0].Repo {
			end++
		}
		findings, all = append(findings, permissions(source, all[:end])...), all[end:]
	}
	return findings
}

// permissions sums up the access to one repository.
func permissions(source string, all []prstate.Access) (findings []Finding) {
	var unsure []string
	for _, access := range all {
		switch status := hub.Status(access.Err); {
		case !access.Optional && (status == http.StatusUnauthorized || status == http.StatusNotFound):
			return []Finding{failure("GitHub", access.Err)} // every other permission fails for the same reason
		case access.Err != nil:
			lack := finding(Failed, "GitHub", "darn needs %s to %s, but %v", access.Need, access.Need.For, access.Err)
			if access.Optional {
				lack.Status = Warning
			}
			findings = append(findings, lack)
		case !access.Certain:
			unsure = append(unsure, access.Need.String())
		}
	}
	if len(unsure) > 0 {
		findings = append(findings, finding(Warning, "GitHub", "%s reads %s, but GitHub does not say what such a token may write\nCheck in its settings that it has %s",
			source, all[0].Repo, strings.Join(unsure, ", ")))
	}
	if findings == nil {
		return []Finding{finding(OK, "GitHub", "%s has all that darn needs on %s", source, all[0].Repo)}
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
