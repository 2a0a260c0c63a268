package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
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

// Inspect attaches chromedp to the held tab, and takes the screenshot once posed is closed. It works in Chromium only.
func (s *Step) Inspect(ctx context.Context, posed <-chan struct{}) (Inspection, error) {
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
	<-posed
	shot, err := chromedp.Call(ctx, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return Inspection{Tree: outlineTree(tree.Nodes), Screenshot: shot.Data}, err
}

// Layout says where things lie in a screenshot of the held tab.
type Layout struct {
	Marks []image.Rectangle
	Texts []ShownText // of every frame, with what fields hold
}

// ShownText is a text in view.
type ShownText struct {
	Text string
	Box  image.Rectangle
}

// Layout scrolls to a chain's first match, and marks its matches.
func (s *Step) Layout(ctx context.Context, chain locator.Locator) (layout Layout, err error) {
	var found struct {
		Scale float64
		Marks [][4]float64
		Texts []struct {
			Text string
			Box  [4]float64
		}
	}
	err = s.worker.ask(ctx, s.hold, "layout", map[string]any{"links": chain}, &found)
	found.Marks = slices.DeleteFunc(found.Marks, func(box [4]float64) bool { return box[2]*box[3] == 0 })
	pixels := func(box [4]float64) image.Rectangle {
		at := func(length float64) int { return int(math.Round(length * found.Scale)) }
		return image.Rect(at(box[0]), at(box[1]), at(box[0]+box[2]), at(box[1]+box[3]))
	}
	for _, box := range found.Marks {
		layout.Marks = append(layout.Marks, pixels(box))
	}
	for _, text := range found.Texts {
		layout.Texts = append(layout.Texts, ShownText{text.Text, pixels(text.Box)})
	}
	return layout, err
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
	select {
	case r.replies <- reply:
	case <-r.ctx.Done():
	}
	return nil
}
