// Package quiet, when imported, stops Bubble Tea v1 from asking the terminal for its background before main runs.
// A terminal that does not answer would hold up every command for five seconds. Bubble Tea does not ask a dumb
// terminal, so TERM says dumb until its init has run.
package quiet

import (
	_ "github.com/charmbracelet/bubbletea" // orders this package's init after Bubble Tea's

	"github.com/darn-dev/darn/tui/quiet/early"
)

func init() { early.Restore() }
