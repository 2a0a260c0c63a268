package hub

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Connect sends nothing, so these hosts are never reached.
func TestHostsAndTokens(t *testing.T) {
	bin := t.TempDir()
	gh := "#!/bin/sh\n[ \"$4\" = login.example.com ] && echo stored\n"
	if err := os.WriteFile(filepath.Join(bin, "gh"), []byte(gh), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	for env, want := range map[string]string{
		"GH_TOKEN=a GITHUB_TOKEN=b GH_ENTERPRISE_TOKEN=c":              "https://api.github.com/ GH_TOKEN",
		"GITHUB_TOKEN=b GITHUB_API_URL=https://api.github.com":         "https://api.github.com/ GITHUB_TOKEN",
		"GH_HOST=git.example.com GH_TOKEN=a GH_ENTERPRISE_TOKEN=c":     "https://git.example.com/api/v3/ GH_ENTERPRISE_TOKEN",
		"GH_HOST=git.example.com GH_TOKEN=a":                           "there is no token for git.example.com",
		"GH_HOST=acme.ghe.com GH_TOKEN=a":                              "https://api.acme.ghe.com/ GH_TOKEN",
		"GITHUB_API_URL=https://git.example.com/api/v3 GITHUB_TOKEN=b": "https://git.example.com/api/v3/ GITHUB_TOKEN",
		"GH_HOST=login.example.com":                                    "https://login.example.com/api/v3/ gh's login",
		"GITHUB_API_URL=git.example.com":                               "is not the address of a GitHub server",
		"DARN_APP_ID=7 GH_TOKEN=a":                                     "Set both, or neither",
	} {
		var got string
		if client, err := Connect(t.Context(), Options{Getenv: lookUp(env)}); err != nil {
			got = err.Error()
		} else {
			got = client.BaseURL.String() + " " + client.Source
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}

func lookUp(env string) func(string) string {
	return func(name string) string {
		for entry := range strings.FieldsSeq(env) {
			if value, ok := strings.CutPrefix(entry, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestParseRef(t *testing.T) {
	host, err := FindHost(lookUp(""))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"acme/shop.js#12": "acme/shop.js#12", " #12\r\n": "acme/fe#12", "12": "acme/fe#12",
		"https://github.com/acme/shop/pull/12/files?w=1#diff": "acme/shop#12",
		"https://git.example.com/acme/shop/pull/12":           "set GH_HOST",
		"https://github.com/acme/shop/issues/12":              "does not name a pull request",
		"acme/shop#0":                                         "does not name a pull request",
		"acme/..#1":                                           "is not a repository",
	} {
		ref, err := host.ParseRef(text, "acme/fe")
		if err == nil && ref.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v, want %s", text, ref, err, want)
		}
	}
	for _, remote := range []string{"git@github.com:acme/tests.git", "https://x:y@github.com/acme/tests/", "ssh://git@host:22/acme/tests"} {
		if repo, _ := RepoOfRemote(remote); repo.String() != "acme/tests" {
			t.Errorf("%s: got %v", remote, repo)
		}
	}
}
