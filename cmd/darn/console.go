package main

import (
	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
)

func runConsole(*cobra.Command, *runFlags) error {
	return fault.Input("the console is not wired yet\nPass --auto")
}
