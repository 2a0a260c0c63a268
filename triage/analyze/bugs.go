package analyze

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// maxBugs keeps a broken deployment from burying a repository in issues.
const maxBugs = 10

// Bug is the issue for one product bug. Title is plain text, and Body is Markdown.
type Bug struct {
	Fingerprint string
	Title       string
	Body        string
}

func (p *pass) fileBugs(ctx context.Context) error {
	for i := range p.Results.Groups {
		group := &p.Results.Groups[i] // product bugs come first, the widest first
		switch {
		case p.Bugs == nil || group.Class != store.ProductBug:
			return nil
		case i >= maxBugs:
			group.Next += fmt.Sprintf(" No issue was filed: one run files at most %d.", maxBugs)
			continue
		}
		var err error
		if group.Issue, err = p.Bugs.FileBug(ctx, p.bug(group)); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) bug(group *Group) Bug {
	failure := group.first
	var body strings.Builder
	fmt.Fprintf(&body, "%s.\n\n### Tests\n", plain.Prose(capitalised(group.Reason)))
	for _, name := range firstNames(group.Tests, 20) {
		fmt.Fprintf(&body, "- %s\n", plain.Code(name))
	}
	if steps := failure.test.Steps; len(steps) > 0 {
		body.WriteString("\n### Steps\n")
		for i, step := range steps[max(len(steps)-50, 0):] {
			fmt.Fprintf(&body, "%d. %s", i+1, plain.Code(plain.Clip(step.Title, 200)))
			if step.Failed {
				body.WriteString(" **failed**")
			}
			body.WriteString("\n")
		}
	}
	// The call log and the source excerpt stay out: they quote what the test typed.
	fmt.Fprintf(&body, "\n### What failed\n%s", plain.Fence("text", plain.Clip(failure.cause.Message, 4000)))
	if screenshot := p.screenshotLink(failure.test); screenshot != "" {
		fmt.Fprintf(&body, "\n%s\n", screenshot)
	}
	if where := describeRun(p.Run); where != "" {
		fmt.Fprintf(&body, "\nLast seen on %s.\n", plain.Prose(where))
	}
	if run := link("The run", p.Run.Link); run != "" {
		fmt.Fprintf(&body, "\n%s\n", run)
	}
	return Bug{
		Fingerprint: fingerprint(p.Run.Suite, group.Cause),
		Title:       plain.Clip(plain.Line("Product bug: "+strings.Join(failure.TitlePath, " › ")), 200),
		Body:        body.String(),
	}
}

// screenshotLink leads to the picture if the report is published, and otherwise to the run whose artifacts hold it.
func (p *pass) screenshotLink(test *report.Test) string {
	at := slices.IndexFunc(test.Attachments, report.Attachment.IsScreenshot)
	if at < 0 {
		return ""
	}
	parts := strings.Split(strings.ReplaceAll(test.Attachments[at].Path, `\`, "/"), "/")
	file := path.Join(parts[max(len(parts)-2, 0):]...)
	if address, err := url.JoinPath(p.ReportURL, file); p.ReportURL != "" && err == nil {
		return link("Screenshot", address)
	}
	if artifacts := link("the run's artifacts", p.Run.Link); artifacts != "" {
		return "Screenshot: " + plain.Code(file) + " in " + artifacts
	}
	return "Screenshot: " + plain.Code(file) + " in the report"
}

// link is Markdown for a web address, and "" for anything else.
func link(text, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return ""
	}
	parsed.User = nil
	return "[" + text + "](<" + strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(parsed.String()) + ">)"
}
