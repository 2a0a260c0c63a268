package hub

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
)

const dotCom = "github.com"

// Host is the GitHub that darn talks to.
type Host struct {
	API, Web *url.URL
	// named says that GITHUB_API_URL chose the host, as in Actions, where the ordinary token variables belong to it.
	named bool
	// guessed says that Web was derived from the API's address, which may be a proxy's for github.com.
	guessed bool
}

// FindHost reads GITHUB_API_URL, then GH_HOST, and otherwise answers github.com.
func FindHost(getenv func(string) string) (Host, error) {
	api, web := getenv("GITHUB_API_URL"), getenv("GITHUB_SERVER_URL")
	host := Host{named: api != ""}
	if !host.named {
		name := cmp.Or(strings.Trim(strings.TrimPrefix(getenv("GH_HOST"), "https://"), "/"), dotCom)
		api, web = "https://"+name+"/api/v3", "https://"+name
		if isCloud(name) {
			api = "https://api." + name
		}
	}
	var err error
	if host.API, err = parseAddress(api); err != nil {
		return Host{}, err
	}
	if host.guessed = web == ""; host.guessed {
		web = host.API.Scheme + "://" + strings.TrimPrefix(host.API.Host, "api.")
	}
	host.Web, err = parseAddress(web)
	return host, err
}

func parseAddress(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/") + "/")
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fault.Input("%q is not the address of a GitHub server\nCheck GITHUB_API_URL, GITHUB_SERVER_URL and GH_HOST", text)
	}
	return address, nil
}

func isCloud(name string) bool { return name == dotCom || strings.HasSuffix(name, ".ghe.com") }

func (h Host) serves(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(name), "www.")
	return strings.EqualFold(name, h.Web.Host) || h.guessed && name == dotCom
}

// tokenVariables lists where a token for this host may be. A token for github.com is not sent to another server.
func (h Host) tokenVariables() []string {
	cloud, enterprise := []string{"GH_TOKEN", "GITHUB_TOKEN"}, []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	switch {
	case isCloud(h.Web.Host):
		return cloud
	case h.named:
		return append(enterprise, cloud...)
	default:
		return enterprise
	}
}
