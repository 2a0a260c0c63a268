package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/health/routes"
)

func newGapsCommand() *cobra.Command {
	var apps, sitemaps []string
	var recorded string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "gaps",
		Short: "List the app's routes by risk, with how far the tests cover each",
		Long: "Cross the app's routes with the tests, without running any. Routes come from the frontend's source\n" +
			"(React Router, Next.js, Vue Router, Angular or HTML pages), from a sitemap, or from a recorded run.",
		Example: "  darn gaps --app ../frontend\n  darn gaps --sitemap sitemap.xml --json",
		Args:    takesNoArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			known, err := knownRoutes(apps, sitemaps)
			if err != nil {
				return err
			}
			_, suite, err := readHealth(cmd, recorded)
			if err != nil {
				return err
			}
			gaps := suite.Gaps(known)
			if asJSON {
				return printHealthJSON(cmd.OutOrStdout(), gaps)
			}
			return printGaps(cmd.OutOrStdout(), gaps)
		},
	}
	cmd.Flags().StringArrayVar(&apps, "app", nil, "the `folder` of the frontend's source; repeatable")
	cmd.Flags().StringArrayVar(&sitemaps, "sitemap", nil, "a sitemap `file`, as XML or one address on each line; repeatable")
	cmd.Flags().StringVar(&recorded, "baseline", "", "a `file` from darn record, for the links, forms and requests that tests met")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func knownRoutes(apps, sitemaps []string) ([]routes.Route, error) {
	var known []routes.Route
	for _, source := range []struct {
		names []string
		read  func(string) ([]routes.Route, error)
	}{{apps, routes.FromSource}, {sitemaps, routes.FromSitemap}} {
		for _, name := range source.names {
			found, err := source.read(name)
			if err != nil {
				return nil, err
			}
			known = append(known, found...)
		}
	}
	return known, nil
}

func printGaps(out io.Writer, gaps health.Gaps) error {
	counts := map[health.Coverage]int{}
	table := newHealthTable(out)
	table.row("RISK", "ROUTE", "COVERAGE", "TESTS", "WHY")
	for _, gap := range gaps.Routes {
		counts[gap.Coverage]++
		why := gap.RiskReason
		if gap.Coverage == health.PartlyTested {
			why = gap.Missing + "; " + why
		}
		table.row(gap.Risk, gap.Route, gap.Coverage, len(gap.Tests), why)
	}
	err := table.Flush()
	fmt.Fprintf(out, "\nRoutes: %d untested, %d partly tested, %d tested.\n", counts[health.Untested], counts[health.PartlyTested], counts[health.Tested])
	if len(gaps.Unplaced) > 0 {
		fmt.Fprintf(out, "Tests that follow a link to a page that they do not name: %d. With --baseline FILE, darn sees where they go.\n", len(gaps.Unplaced))
	}
	if !gaps.Complete {
		fmt.Fprintln(out, "These are only the routes that tests open. To find the others, add --app FOLDER, --sitemap FILE or --baseline FILE.")
	}
	return err
}
