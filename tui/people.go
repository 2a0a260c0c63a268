package tui

import (
	"slices"
	"strings"
)

// newPeopleView lists the others in the room, and is where the host lets a guest decide.
func (c *console) newPeopleView() *tableView {
	view := newTableView(c.shell, Board{Name: "Who is here"})
	view.extra = func(row *Row) []action {
		toggle := on("space enter", "let this guest decide, or only watch", func() {
			decides := slices.ContainsFunc(c.others, func(p person) bool { return p.name == row.Key && p.mayDecide })
			c.Room.allow(row.Key, !decides)
			c.refresh()
		}).as("let decide / only watch")
		return []action{
			c.hostOnly(toggle).unless(row == nil, "No guest is selected."),
			on("y", "copy the command that joins", func() { c.copy("the command", c.Room.Invite) }).as("copy invite"),
		}
	}
	return view
}

func (c *console) fillPeople() {
	table := Table{Summary: "To join: " + c.Room.Invite + "\nHost key: " + c.Room.HostKey,
		Columns: []string{"Name", "Role", "Looking at"}, Empty: "Nobody else is here yet."}
	for _, p := range c.others {
		role, tone, at := "watches", Neutral, p.view
		if p.host {
			role, tone = "host", Good
		} else if p.mayDecide {
			role, tone = "decides", Good
		}
		if proposal := c.byID[p.proposal]; proposal != nil {
			at = proposal.Site.String() + "  " + proposal.Locator
		}
		table.Rows = append(table.Rows, Row{Key: p.name, Tone: tone, Cells: []string{p.name, role, at}})
	}
	c.people.set(table, measure(table))
}

// lookingAt names the others whose cursor is on a proposal.
func (c *console) lookingAt(proposal string) string {
	var names []string
	for _, p := range c.others {
		if p.proposal == proposal {
			names = append(names, "@"+p.name)
		}
	}
	return strings.Join(names, " ")
}
