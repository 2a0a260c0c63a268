package health

import "github.com/darn-dev/darn/probe/locator"

// Brittleness says why a link is brittle, as a clause that follows it, or returns "".
func Brittleness(link locator.Link) string {
	_, reason := brittleness(link)
	return reason
}

// PicksByPosition reports whether a link depends on the order of elements.
func PicksByPosition(link locator.Link) bool {
	return link.Positional() || link.Method == locator.CSS && byPosition.MatchString(quotedText.ReplaceAllString(link.Arg.Value, ""))
}
