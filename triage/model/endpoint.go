package model

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/darn-dev/darn/internal/fault"
)

const openAIHost = "api.openai.com"

var errRedirect = errors.New("redirect")

// endpoint is the service that the environment names.
type endpoint struct {
	config openai.ClientConfig
	host   string
	key    string
	keyVar string // the variable that held the key, for errors
	// official is true of OpenAI and Azure, and false of servers that only speak their protocol.
	official bool
}

// findEndpoint returns nil when no key is set. A key only ever goes to the address that is set beside it.
func findEndpoint() (*endpoint, error) {
	env := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	keyVar, urlVar, fallback := "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://"+openAIHost+"/v1"
	azure := env("AZURE_OPENAI_API_KEY") != "" && (env("AZURE_OPENAI_ENDPOINT") != "" || env(keyVar) == "")
	if azure {
		keyVar, urlVar, fallback = "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", ""
	}
	key := env(keyVar)
	if key == "" {
		return nil, nil
	}
	base, err := url.Parse(cmp.Or(env(urlVar), fallback))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") || base.User != nil || base.RawQuery != "" {
		return nil, fault.Input("%s is not the address of a model service\n"+
			"Set it to an http or https URL with no credentials or query, such as https://models.example.com/v1", urlVar)
	}
	azure = azure || strings.HasSuffix(base.Hostname(), ".azure.com")
	address := strings.TrimSuffix(strings.TrimRight(base.String(), "/"), "/chat/completions")

	config := openai.DefaultConfig(key)
	config.BaseURL = address
	if azure {
		resource := strings.TrimSuffix(strings.TrimSuffix(address, "/v1"), "/openai")
		config.BaseURL = resource + "/openai/v1"
		// The library's default version predates json_schema, so the versioned API is used only on request.
		if version := env("OPENAI_API_VERSION"); version != "" {
			config = openai.DefaultAzureConfig(key, resource)
			config.APIVersion = version
			config.AzureModelMapperFunc = url.PathEscape
		}
	}
	config.HTTPClient = cappedClient{&http.Client{
		// A redirect would take the page's text to a host that the notice did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect },
	}}
	return &endpoint{config: config, host: base.Host, key: key, keyVar: keyVar, official: azure || base.Host == openAIHost}, nil
}

const maxResponseBytes = 4 << 20

// cappedClient bounds response bodies, which the library reads whole.
type cappedClient struct{ client *http.Client }

func (c cappedClient) Do(request *http.Request) (*http.Response, error) {
	response, err := c.client.Do(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	}
	return response, err
}
