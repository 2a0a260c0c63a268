package tuitest

import (
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

// Sample is a session with one break of each sort. Their ids are pay, coupon, save, send, total and delete.
func Sample() (triage.State, triage.Publication) {
	test := func(file string, line int, title string) store.TestRef {
		return store.TestRef{File: "tests/" + file, Line: line, Title: title, TitlePath: []string{title}, Project: "chromium"}
	}
	checkout, coupon := test("checkout.spec.ts", 8, "pays by card"), test("coupon.spec.ts", 5, "クーポンを適用する")
	profile, cart := test("profile.spec.ts", 12, "saves the profile"), test("cart.spec.ts", 20, "shows the total")
	broken := func(id, file string, line int, old, step string, verdict store.Verdict, reason string, tests ...store.TestRef) store.Proposal {
		return store.Proposal{ID: id, Kind: store.BrokenLocator, Site: locator.Site{File: file, Line: line}, Locator: old, Step: step,
			URL: "https://qa.shop.example/checkout", Tests: tests, Verdict: verdict, Reason: reason, Status: store.Pending}
	}
	offer := func(p *store.Proposal, source store.Source, text string, matches int, confidence float64, signals store.Signals, objections ...string) {
		p.Candidates = append(p.Candidates, store.Candidate{Locator: text, Source: source, Matches: matches, Confidence: confidence,
			Signals: signals, Objections: objections, Evidence: []string{"It has the role and the place of the baseline's element."},
			Edits: []store.Edit{{File: p.Site.File, Line: p.Site.Line, Old: p.Locator, New: text}}})
	}
	button := func(name string) store.Signals {
		return store.Signals{Tag: "button", Role: "button", Name: name, Surroundings: []string{"form Payment", "main"}}
	}

	pay := broken("pay", "pages/checkout.ts", 14, "getByRole('button', { name: 'Place order' })", "click", store.Rot,
		"The button was renamed from “Place order” to “Pay now”.", checkout, coupon)
	pay.Before, pay.Proof = new(button("Place order")), store.Proved
	pay.Hunk = &store.Hunk{File: "src/Checkout.tsx", Line: 41, Text: " <form onSubmit={pay}>\n-  <Button>Place order</Button>\n+  <Button>Pay now</Button>\n </form>\n"}
	offer(&pay, store.FromDarn, "getByRole('button', { name: 'Pay now' })", 1, 0.97, button("Pay now"))
	offer(&pay, store.FromModel, "getByText('Pay')", 2, 0.4, store.Signals{Tag: "h2", Role: "heading", Name: "Payment"}, "It matches two elements.")

	code := broken("coupon", "pages/クーポン.ts", 7, "getByLabel('クーポンコード')", "fill", store.Doubtful,
		"A field in the same place is now called “割引コード”, but nothing shows that it is the same.", coupon)
	offer(&code, store.FromDarn, "getByLabel('割引コード')", 1, 0.62, store.Signals{Tag: "input", Role: "textbox", Name: "割引コード", Placeholder: "例：SPRING10"})
	offer(&code, store.FromDarn, "getByPlaceholder('例：SPRING10')", 1, 0.62, code.Candidates[0].Signals)
	offer(&code, store.FromDarn, "getByLabel('ギフトコード')", 1, 0.31, store.Signals{Tag: "input", Role: "textbox", Name: "ギフトコード"}, "It was there before.")
	code.Proof, code.Candidates[0].Seconded, code.Unchecked = store.Proved, true, []string{"getByRole('textbox')"}

	save := broken("save", "pages/profile.ts", 9, "locator('#save.btn-primary')", "click", store.Rot, "The class btn-primary became ant-btn-primary.", profile)
	send := broken("send", "pages/profile.ts", 10, "locator('#send.btn-primary')", "click", store.Rot, save.Reason, profile)
	offer(&save, store.FromDarn, "locator('#save.ant-btn-primary')", 1, 0.95, button("Save"))
	offer(&send, store.FromDarn, "locator('#send.ant-btn-primary')", 1, 0.95, button("Send"))
	save.Family, send.Family, save.Proof = "btn-primary → ant-btn-primary", "btn-primary → ant-btn-primary", store.Proved

	total := broken("total", "pages/cart.ts", 5, "getByTestId('total')", "expect toHaveText", store.Regression, "The total is wrong.", cart)
	total.Kind, total.Expected, total.Observed = store.FailedStep, "$42.00", "$4,200.00"
	total.StepAt = locator.Site{File: cart.File, Line: 24}

	remove := broken("delete", "pages/cart.ts", 6, "locator('#remove.btn-primary')", "click", store.Regression, "The button shows a raw translation key.", cart)
	offer(&remove, store.FromDarn, "getByText('cart.remove')", 1, 0.3, button("cart.remove"), "Its name is a translation key.")
	remove.Family = save.Family

	state := triage.State{
		Title: "acme/shop#123: 結帳 redesign", URL: "https://qa.shop.example", Phase: triage.Idle, CanPublish: true,
		Notices:   []string{"No model is set, so darn works from its own evidence."},
		Proposals: []store.Proposal{pay, code, save, send, total, remove},
		Tests: []triage.TestState{
			{TestRef: checkout, Stage: triage.StageProbed, Proposals: []string{"pay"}},
			{TestRef: coupon, Stage: triage.StageReview, Reason: code.Reason, Proposals: []string{"coupon", "pay"}},
			{TestRef: profile, Stage: triage.StageFixed, Proposals: []string{"save", "send"}},
			{TestRef: cart, Stage: triage.StageRegression, Reason: total.Reason, Proposals: []string{"total", "delete"}},
		},
	}
	return state, triage.Publication{
		Commit: "Repair locators for acme/shop#123", Title: "Repair 3 locators",
		Body:    "## Repairs\n\n| File | New |\n|---|---|\n| pages/クーポン.ts | `getByLabel('割引コード')` |\n\n```diff\n-old\n+new\n```\n",
		Comment: "## Possible regression\n\n- **shows the total**: expected `$42.00`, saw `$4,200.00`\n",
	}
}
