package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/triage/health"
)

// readHealth reads the suite around the working folder, with a baseline file if one is named, and warns of the files that it could not read.
func readHealth(cmd *cobra.Command, recorded string) (root string, suite *health.Suite, err error) {
	cfg, err := config.Load(".")
	if err != nil {
		return "", nil, err
	}
	if suite, err = enrichedSuite(cfg.Root, recorded); err != nil {
		return "", nil, err
	}
	for _, problem := range suite.Problems {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", plain.Log(plain.Line(problem.Reason)))
	}
	return cfg.Root, suite, nil
}

func enrichedSuite(root, recorded string) (*health.Suite, error) {
	suite, err := health.Read(root)
	if err != nil || recorded == "" {
		return suite, err
	}
	run, err := baseline.Load(recorded)
	if err != nil {
		return nil, err
	}
	if err := suite.Enrich(run); err != nil {
		return nil, fault.Input("%s is damaged: %w\nRecord it again with darn record --url URL", recorded, err)
	}
	return suite, nil
}

func printHealthJSON(out io.Writer, result any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// healthTable aligns columns. Its cells come from tests and pages, so each is made plain text.
type healthTable struct{ *tabwriter.Writer }

func newHealthTable(out io.Writer) healthTable {
	return healthTable{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
}

func (t healthTable) row(cells ...any) {
	for i, cell := range cells {
		if i > 0 {
			fmt.Fprint(t, "\t")
		}
		fmt.Fprint(t, plain.Log(plain.Line(fmt.Sprint(cell))))
	}
	fmt.Fprintln(t)
}
