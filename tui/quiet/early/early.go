// Package early is the first half of package quiet. It must import nothing but syscall.
//
// Go initialises, of the packages whose imports are ready, the first by import path. This one is ready as soon as
// syscall is, and sorts before os, which Bubble Tea needs: so it always runs before Bubble Tea's init.
package early

import "syscall"

var term, hadTerm = syscall.Getenv("TERM")

func init() { _ = syscall.Setenv("TERM", "dumb") }

// Restore gives TERM its value back.
func Restore() {
	if hadTerm {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}
