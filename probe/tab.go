package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/accessibility"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/darn-dev/darn/probe/locator"
)

// Inspection is what the browser itself says of a held tab.
type Inspection struct {
	Tree       string // the accessibility tree, indented, without what fields hold
	Screenshot []byte // PNG
}

// Inspect attaches chromedp to the held tab. It works in Chromium only.
func (s *Step) Inspect(ctx context.Context) (Inspection, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	ctx, release := chromedp.NewAllocatorContext(ctx, &relay{step: s, ctx: ctx, replies: make(chan *cdproto.Message, 16)})
	defer release()
	ctx, detach := chromedp.NewContext(ctx, chromedp.WithTargetID(relayedID), chromedp.WithDetachOnCancel(),
		chromedp.WithRuntimeDisabled(), chromedp.WithErrorf(func(string, ...any) {}))
	defer detach()

	tree, err := chromedp.Call(ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	if err != nil {
		return Inspection{}, fmt.Errorf("reading the accessibility tree: %w", err)
	}
	shot, err := chromedp.Call(ctx, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return Inspection{Tree: outlineTree(tree.Nodes), Screenshot: shot.Data}, err
}

// outlined is an element's box in the screenshot, and for a field what it shows.
type outlined struct {
	Box   [4]int
	Value string
}

func (s *Step) outline(ctx context.Context, chain locator.Locator, reveal bool, keep func(string) bool) []image.Rectangle {
	var found []outlined
	_ = s.worker.ask(ctx, s.hold, "outline", map[string]any{"links": chain, "reveal": reveal}, &found) // no answer, no boxes
	var boxes []image.Rectangle
	for _, o := range found {
		if keep(o.Value) {
			boxes = append(boxes, image.Rect(o.Box[0], o.Box[1], o.Box[0]+o.Box[2], o.Box[1]+o.Box[3]))
		}
	}
	return boxes
}

// Boxes returns where a chain's matches lie in a screenshot. reveal first scrolls to the first of them.
func (s *Step) Boxes(ctx context.Context, chain locator.Locator, reveal bool) []image.Rectangle {
	return s.outline(ctx, chain, reveal, func(string) bool { return true })
}

// FieldsHolding returns the boxes of the fields, in the frame in which chain ends, whose value passes a test.
func (s *Step) FieldsHolding(ctx context.Context, chain locator.Locator, test func(value string) bool) []image.Rectangle {
	fields := locator.Locator{locator.Select("input:not([type=password]), textarea")}
	return s.outline(ctx, chain.Splice(InFrame(chain), len(chain), fields), false, test)
}

func outlineTree(nodes []*accessibility.Node) string {
	byID := make(map[accessibility.NodeID]*accessibility.Node, len(nodes))
	for _, node := range nodes {
		byID[node.NodeID] = node
	}
	var out strings.Builder
	var write func(node *accessibility.Node, depth int)
	write = func(node *accessibility.Node, depth int) {
		role, name := axText(node.Role), axText(node.Name)
		if role == "InlineTextBox" {
			return
		}
		if !node.Ignored && (name != "" || role != "generic" && role != "none") {
			fmt.Fprintf(&out, "%s- %s %q\n", strings.Repeat("  ", depth), role, name)
			depth++
		}
		if node.Value != nil {
			return // a field's children spell out what was typed
		}
		for _, id := range node.ChildIDs {
			if child := byID[id]; child != nil {
				write(child, depth)
			}
		}
	}
	if len(nodes) > 0 {
		write(nodes[0], 0)
	}
	return out.String()
}

func axText(value *accessibility.Value) string {
	var text string
	if value != nil {
		_ = json.Unmarshal(value.Value, &text) // a value that is no string has no text
	}
	return text
}

const relayedID = "held"

// relay is chromedp's allocator and transport. It passes commands to Playwright's own session with the tab,
// so that no debugging port is opened.
type relay struct {
	step    *Step
	ctx     context.Context //nolint:containedctx // the transport's calls outlive the contexts that chromedp gives them
	replies chan *cdproto.Message
}

func (r *relay) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, r, options...)
}
func (r *relay) Attaches() bool { return true }
func (r *relay) Wait()          {}
func (r *relay) Close() error   { return nil }

func (r *relay) Read(ctx context.Context, into *cdproto.Message) error {
	select {
	case reply := <-r.replies:
		*into = *reply
		return nil
	case <-ctx.Done():
		return io.EOF
	}
}

func (r *relay) Write(_ context.Context, command *cdproto.Message) error {
	reply := &cdproto.Message{ID: command.ID, SessionID: command.SessionID, Result: []byte(`{}`)}
	switch method := string(command.Method); {
	case method == "Target.attachToTarget":
		reply.Result = []byte(`{"sessionId":"` + relayedID + `"}`)
	case strings.HasPrefix(method, "Target."), strings.HasSuffix(method, ".enable"), strings.HasSuffix(method, "EventsEnabled"):
		// The tab is Playwright's, and no events are relayed.
	default:
		params := map[string]any{"method": method}
		if len(command.Params) > 0 {
			params["params"] = json.RawMessage(command.Params)
		}
		var result json.RawMessage
		if err := r.step.worker.ask(r.ctx, r.step.hold, "cdp", params, &result); err != nil {
			reply.Error = &cdproto.Error{Message: err.Error()}
		}
		reply.Result = []byte(result)
	}
	r.replies <- reply
	return nil
}
