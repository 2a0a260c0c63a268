package health

import (
	"strings"
	"testing"

	"github.com/darn-dev/darn/probe/baseline"
	"github.com/darn-dev/darn/probe/page"
)

func TestABaselineSaysWhereTestsGo(t *testing.T) {
	suite := read(t, map[string]string{"a.spec.ts": header + "test(`note ${n}`, async ({ page }) => {\n" + `await page.goto('/')
		await page.getByRole('link', { name: 'First' }).click()
		await page.getByText('Star').click()
		await expect(page.getByRole('status')).toHaveText('Starred')
	})`})
	if gaps := suite.Gaps(nil); coverage(gaps) != "MEDIUM / tested" || len(gaps.Unplaced) != 1 {
		t.Fatalf("without a baseline: %+v", gaps)
	}
	recorded := baseline.New()
	home := &page.Snapshot{Elements: []*page.Element{{Tag: "html", Parent: -1}}}
	for _, href := range []string{"/notes/7", "about?x=1", "#top", "https://other.test/x", "mailto:a@b.test", "/terms.pdf"} {
		home.Elements = append(home.Elements, &page.Element{Tag: "a", Attrs: map[string]string{"href": href}})
	}
	recorded.AddTrail("chromium › a.spec.ts › note 1", &baseline.Trail{
		Steps: []*baseline.Step{
			{Call: "goto", Site: "a.spec.ts:3", Place: "/"},
			{Call: "click", Site: "a.spec.ts:4", Place: "/", Locator: "link", Page: recorded.AddPage(home)},
			{Call: "click", Site: "a.spec.ts:5", Place: "/notes/1", Locator: "star"},
			{Call: "expect toHaveText", Site: "a.spec.ts:6", Place: "/notes/1", Locator: "status"},
		},
		Requests: []*baseline.Request{{After: 2, Method: "PUT", Place: "/api/notes/1", Write: true}},
	})
	if err := suite.Enrich(recorded); err != nil {
		t.Fatal(err)
	}
	gaps := suite.Gaps(nil)
	if got := coverage(gaps); got != "MEDIUM / partly tested, LOW /about untested, HIGH /notes/:id tested" || len(gaps.Unplaced) > 0 || !strings.Contains(gaps.Routes[2].RiskReason, "PUT /api/notes/:id") {
		t.Errorf("with one: %+v", gaps)
	}
	if got := suite.Specs[0].Tests[0].Steps[2].Sentence; got != "Arrive at /notes/:id" {
		t.Errorf("the third step is %q", got)
	}
}
