package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"
)

// Issue is an issue, or a pull request if it has a Branch.
type Issue struct {
	Number              int
	URL                 string
	Title, Body, Author string
	Labels              []string
	Closed              bool
	Comments            []Comment

	Branch, Base  string
	Head          string // the commit
	Draft, Merged bool

	id      int64
	baseSHA string
}

// Comment is a comment on an issue or a pull request.
type Comment struct {
	Author, Body string

	id int64
}

// IsPull tells a pull request from an issue.
func (i *Issue) IsPull() bool { return i.Branch != "" }

func (i *Issue) state() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}

// Open adds an issue or a pull request, and returns it with its number. Author and Base have defaults.
func (r *Repo) Open(issue Issue) (Issue, error) {
	defer r.hub.lock()()
	opened, err := r.open(issue)
	return *opened, err
}

func (r *Repo) open(issue Issue) (*Issue, error) {
	issue.id, issue.Number, issue.Author = r.hub.newID(), len(r.issues)+1, cmp.Or(issue.Author, DefaultUser)
	r.issues = append(r.issues, &issue)
	if !issue.IsPull() {
		issue.URL = fmt.Sprintf("%s/%s/issues/%d", r.hub.URL, r.Name, issue.Number)
		return &issue, nil
	}
	issue.URL, issue.Base = fmt.Sprintf("%s/%s/pull/%d", r.hub.URL, r.Name, issue.Number), cmp.Or(issue.Base, DefaultBranch)
	return &issue, r.followBranches()
}

// Issues returns copies of all issues and pull requests, in the order of their numbers.
func (r *Repo) Issues() []Issue {
	defer r.hub.lock()()
	copies := make([]Issue, len(r.issues))
	for i, issue := range r.issues {
		copies[i] = *issue
		copies[i].Comments = slices.Clone(issue.Comments)
	}
	return copies
}

// Edit changes an issue or a pull request as a person would: its text, its labels, or whether it is closed.
func (r *Repo) Edit(number int, change func(*Issue)) {
	defer r.hub.lock()()
	change(r.issues[number-1])
}

// AddComment comments as author.
func (r *Repo) AddComment(number int, author, body string) {
	r.Edit(number, func(issue *Issue) { issue.Comments = append(issue.Comments, Comment{author, body, r.hub.newID()}) })
}

// post is the body of any write to an issue, a pull request or a comment.
type post struct {
	Title, Body, State *string
	Labels             []string
	Head, Base         string
	Draft              bool
}

func (p post) apply(issue *Issue) {
	issue.Title, issue.Body = *cmp.Or(p.Title, &issue.Title), *cmp.Or(p.Body, &issue.Body)
	if p.State != nil {
		issue.Closed = *p.State == "closed"
	}
}

// posted decodes a write, and enforces the limits on text.
func posted(handle func(call, post) answer) func(call) answer {
	return func(c call) answer {
		var p post
		switch err := json.NewDecoder(c.Body).Decode(&p); {
		case err != nil:
			return answer{http.StatusBadRequest, problem("Problems parsing JSON")}
		case p.Body != nil && utf8.RuneCountInString(*p.Body) > 65536:
			return invalid("body is too long (maximum is 65536 characters)")
		case p.Title != nil && utf8.RuneCountInString(*p.Title) > 256:
			return invalid("title is too long (maximum is 256 characters)")
		}
		return handle(c, p)
	}
}

// onIssue finds the issue or pull request that the path names.
func onIssue(handle func(call, *Issue) answer) func(call) answer {
	return func(c call) answer {
		if number := c.number("number"); number >= 1 && number <= int64(len(c.repo.issues)) {
			return handle(c, c.repo.issues[number-1])
		}
		return notFound()
	}
}

func edit(view func(*Repo, *Issue) object) func(call) answer {
	return onIssue(func(c call, issue *Issue) answer {
		return posted(func(c call, p post) answer {
			p.apply(issue)
			return answer{http.StatusOK, view(c.repo, issue)}
		})(c)
	})
}

// listed returns the issues in the state asked for, newest first.
func (c call) listed() []*Issue {
	var issues []*Issue
	for _, issue := range slices.Backward(c.repo.issues) {
		if state := cmp.Or(c.FormValue("state"), "open"); state == "all" || state == issue.state() {
			issues = append(issues, issue)
		}
	}
	return issues
}

func (g *GitHub) routeIssues() {
	const read, write = "issues=read; pull_requests=read", "issues=write; pull_requests=write"
	g.route("GET", "/issues", "issues=read", func(c call) answer {
		var views []object
		for _, issue := range c.listed() {
			views = append(views, c.repo.issueView(issue))
		}
		return answer{http.StatusOK, c.page(views)}
	})
	g.route("POST", "/issues", "issues=write", posted(func(c call, p post) answer {
		issue, _ := c.repo.open(Issue{Author: c.token.Login})
		if p.apply(issue); isBot(c.token.Login) || c.repo.writers[c.token.Login] {
			issue.Labels = p.Labels
		}
		return answer{http.StatusCreated, c.repo.issueView(issue)}
	}))
	g.route("GET", "/issues/{number}", "issues=read", onIssue(func(c call, issue *Issue) answer {
		return answer{http.StatusOK, c.repo.issueView(issue)}
	}))
	g.route("PATCH", "/issues/{number}", "issues=write", edit((*Repo).issueView))
	g.route("GET", "/issues/{number}/comments", read, onIssue(func(c call, issue *Issue) answer {
		var views []object
		for _, comment := range issue.Comments {
			views = append(views, c.repo.commentView(issue, comment))
		}
		return answer{http.StatusOK, c.page(views)}
	}))
	g.route("POST", "/issues/{number}/comments", write, onIssue(func(c call, issue *Issue) answer {
		return posted(func(c call, p post) answer {
			if p.Body == nil || *p.Body == "" {
				return invalid("body cannot be blank")
			}
			comment := Comment{c.token.Login, *p.Body, g.newID()}
			issue.Comments = append(issue.Comments, comment)
			return answer{http.StatusCreated, c.repo.commentView(issue, comment)}
		})(c)
	}))
	g.route("PATCH", "/issues/comments/{id}", write, posted(editComment))
}

func editComment(c call, p post) answer {
	for _, issue := range c.repo.issues {
		for i := range issue.Comments {
			comment := &issue.Comments[i]
			if comment.id != c.number("id") {
				continue
			}
			if comment.Author != c.token.Login && !isBot(c.token.Login) && !c.repo.writers[c.token.Login] {
				return answer{http.StatusForbidden, problem("Must have admin rights to Repository.")}
			}
			comment.Body = *cmp.Or(p.Body, &comment.Body)
			return answer{http.StatusOK, c.repo.commentView(issue, *comment)}
		}
	}
	return notFound()
}
