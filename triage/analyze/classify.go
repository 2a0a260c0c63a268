package analyze

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// These patterns find only what an error states outright. Whether a locator has rotted or its element is gone
// is the probe's question, and is never guessed here.
var (
	unreachable = regexp.MustCompile(`net::ERR_(?:CONNECTION_\w+|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|INTERNET_DISCONNECTED|NETWORK_CHANGED|TIMED_OUT|EMPTY_RESPONSE|CERT_\w+|SSL_\w+|PROXY_\w+|TUNNEL_\w+)` +
		`|NS_ERROR_(?:CONNECTION_REFUSED|UNKNOWN_HOST|NET_RESET|NET_TIMEOUT)|Could not connect to (?:the )?server` +
		`|\b(?:ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ETIMEDOUT)\b`)
	machineFault = regexp.MustCompile(`browserType\.(?:launch|connect)\w*:|Executable doesn't exist|\bENOSPC\b|\bENOMEM\b|config\.webServer`)
	gatewayPage  = regexp.MustCompile(`(?im)^\s*- heading "(50[234] (?:Bad Gateway|Service (?:Temporarily )?Unavailable|Gateway Time-?out))"`)
	crashPage    = regexp.MustCompile(`(?im)^\s*- heading "((?:500 )?Internal Server Error)"`)
	gatewayReply = regexp.MustCompile(`^20[0-4] (50[234])$`)
	brokenScript = regexp.MustCompile(`^(?:ReferenceError|SyntaxError): .* is not defined|^TypeError: .* is not a (?:function|constructor)|^Cannot find module` +
		`|while parsing (?:css )?selector|Unknown engine|^Expected to fail, but passed|^A snapshot doesn't exist`)
	comparison = regexp.MustCompile(`\bexpect(?:\.\w+)?\(\w+\)\.|^AssertionError: .*\bexpected .+ to `)
	// What isVisible(), count() or allTextContents() give for a locator that matches nothing.
	nothing    = regexp.MustCompile(`^(?:false|0|""|\[\]|null|undefined)$`)
	notFound   = regexp.MustCompile(`Expected to find (?:element|content)|to exist in the DOM`)
	pictures   = regexp.MustCompile(`toHaveScreenshot|toMatchSnapshot`)
	valueLine  = regexp.MustCompile(`(?m)^(?:Expected|Received|[-+] ).*$`)
	webAddress = regexp.MustCompile(`https?://(?:[^/\s@]*@)?([^/\s"']+)`)
	variable   = regexp.MustCompile(`[0-9a-f]{8}[0-9a-f-]*|\d+`)
)

// environmentFault names what failed around the product, or returns "".
func environmentFault(cause report.Cause, snapshot string) string {
	// A test of an error page may expect these very words.
	said := valueLine.ReplaceAllString(cause.Message, "")
	if cause.Locator != "" {
		said = strings.ReplaceAll(said, cause.Locator, "")
	}
	if code := unreachable.FindString(said); code != "" {
		if address := webAddress.FindStringSubmatch(said); address != nil {
			return address[1] + " could not be reached: " + code
		}
		return "a server could not be reached: " + code
	}
	if machineFault.MatchString(said) {
		return "the machine could not run the test: " + cause.Headline
	}
	if page := gatewayPage.FindStringSubmatch(snapshot); page != nil && !cause.Resolved {
		return "the site answered " + page[1]
	}
	if status := gatewayReply.FindStringSubmatch(cause.Expected + " " + cause.Received); status != nil && strings.Contains(strings.ToLower(cause.Source), "status") {
		return "the site answered " + status[1]
	}
	return ""
}

// IsEnvironmentFault reports whether an error outside any test, such as a global setup's, blames the environment.
func IsEnvironmentFault(text string) bool { return environmentFault(report.ParseError(text), "") != "" }

// fromReport classes a failure as far as its report allows.
func fromReport(test *report.Test, cause report.Cause) (store.Class, string) {
	if test.Status == report.Flaky {
		return store.Flake, "it failed, then passed on a retry"
	}
	if reason := environmentFault(cause, test.Snapshot); reason != "" {
		return store.Environment, reason
	}
	if page := crashPage.FindStringSubmatch(test.Snapshot); page != nil {
		return store.ProductBug, "the page shows " + page[1]
	}
	switch {
	case brokenScript.MatchString(cause.Headline):
		return store.ScriptError, "the test's own code is at fault"
	case cause.Several:
		return store.Undecided, "the locator matches several elements: the report cannot tell a loose locator from a duplicate on the page"
	case cause.Missing || notFound.MatchString(cause.Headline):
		return store.Undecided, "the locator matches nothing: the report cannot tell a rotten locator from a missing element"
	case cause.Resolved && comparison.MatchString(cause.Headline) && !pictures.MatchString(cause.Headline):
		return store.ProductBug, "the element is there, but is not as the test expects"
	case cause.Resolved && cause.Unusable != "":
		return store.ProductBug, "the element is there, but cannot be used: " + cause.Unusable
	case pictures.MatchString(cause.Headline):
		return store.Undecided, "it differs from its stored snapshot: the report cannot tell whether that was meant"
	case comparison.MatchString(cause.Headline) && nothing.MatchString(cause.Received):
		return store.Undecided, "the test got nothing back, as it also would from a rotten locator"
	case comparison.MatchString(cause.Headline):
		return store.ProductBug, "the product gave another result than the test expects"
	}
	return store.Undecided, "the error does not say whether the test or the product is at fault"
}

// causeKey is equal for failures with one cause, also from run to run: it leaves out lines, times and received values.
func causeKey(test *report.Test, cause report.Cause) string {
	if reason := environmentFault(cause, test.Snapshot); reason != "" {
		return fingerprint("environment", reason)
	}
	if cause.Missing || cause.Several {
		return fingerprint("locator", cause.Locator)
	}
	headline := variable.ReplaceAllString(cause.Headline, "#")
	switch {
	case cause.Locator != "":
		return fingerprint("element", cause.Locator, headline, cause.Expected)
	case cause.Source != "":
		file, _, _ := strings.Cut(path.Base(cause.At), ":")
		return fingerprint("code", cmp.Or(file, test.File), cause.Source, headline, cause.Expected)
	}
	return fingerprint("test", test.File, strings.Join(test.TitlePath, " "), headline)
}
