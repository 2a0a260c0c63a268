// Package fault sorts errors by who has to act. Only main turns them into exit codes.
package fault

import (
	"errors"
	"fmt"
)

// The kinds of fault. Any other error means that darn could not finish.
var (
	ErrInput       = errors.New("bad usage or input")
	ErrEnvironment = errors.New("environment failure")
	// ErrNeedsPerson is no failure: the command ran, has said what it found, and someone has to look.
	ErrNeedsPerson = errors.New("a person has to look")
)

type kinded struct{ kind, cause error }

func (k kinded) Error() string   { return k.cause.Error() }
func (k kinded) Unwrap() []error { return []error{k.kind, k.cause} }

// Input is an error in what the user gave. Name the cause and, after a newline, the next step.
func Input(format string, args ...any) error { return kinded{ErrInput, fmt.Errorf(format, args...)} }

// Environment is a failure of the site, the browser or the set-up, after which no test is judged.
func Environment(format string, args ...any) error {
	return kinded{ErrEnvironment, fmt.Errorf(format, args...)}
}
