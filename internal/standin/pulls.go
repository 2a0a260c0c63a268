package standin

import (
	"net/http"
	"strings"
)

// Merge merges a pull request, with a merge commit or squashed, and leaves its branch in place.
func (r *Repo) Merge(number int, squash bool) error {
	defer r.hub.lock()()
	pull := r.issues[number-1]
	tree, err := r.Git("merge-tree", "--write-tree", pull.Base, pull.Head)
	if err != nil {
		return err
	}
	message, args := pull.Title, []string{"commit-tree", tree, "-p", pull.Base, "-p", pull.Head}
	if squash {
		squashed, err := r.Git("log", "--format=* %B", pull.Base+".."+pull.Head)
		if err != nil {
			return err
		}
		message, args = message+"\n\n"+squashed, args[:4]
	}
	commit, err := r.gitWith(message, args...)
	if err != nil {
		return err
	}
	pull.Closed, pull.Merged = true, true
	_, err = r.Git("update-ref", "refs/heads/"+pull.Base, commit)
	return err
}

func onPull(handle func(call, *Issue) answer) func(call) answer {
	return onIssue(func(c call, issue *Issue) answer {
		if !issue.IsPull() {
			return notFound()
		}
		return handle(c, issue)
	})
}

func (g *GitHub) routePulls() {
	g.route("GET", "/pulls", "pull_requests=read", func(c call) answer {
		owner, _, _ := strings.Cut(c.repo.Name, "/")
		var views []object
		for _, pull := range c.listed() {
			// GitHub ignores a head filter that lacks the owner.
			if pull.IsPull() && (c.wants("head", owner+":"+pull.Branch) || !strings.Contains(c.FormValue("head"), ":")) {
				views = append(views, c.repo.pullView(pull))
			}
		}
		return answer{http.StatusOK, c.page(views)}
	})
	g.route("POST", "/pulls", "pull_requests=write", posted(createPull))
	g.route("PATCH", "/pulls/{number}", "pull_requests=write", edit((*Repo).fullPullView))
	g.route("GET", "/pulls/{number}", "pull_requests=read", onPull(func(c call, pull *Issue) answer {
		if !strings.Contains(c.Header.Get("Accept"), "diff") {
			return answer{http.StatusOK, c.repo.fullPullView(pull)}
		}
		diff := c.repo.diff(pull)
		if strings.Count(diff, "\ndiff --git ") >= 300 || strings.Count(diff, "\n") > 20000 {
			return answer{http.StatusNotAcceptable, problem("Sorry, the diff exceeded the maximum number of files (300) or lines (20000).")}
		}
		c.header.Set("Content-Type", "application/vnd.github.v3.diff; charset=utf-8")
		return answer{http.StatusOK, diff}
	}))
	g.route("GET", "/pulls/{number}/files", "pull_requests=read", onPull(func(c call, pull *Issue) answer {
		var views []object
		for _, section := range strings.Split("\n"+c.repo.diff(pull), "\ndiff --git ")[1:] {
			views = append(views, c.repo.fileView(section))
		}
		return answer{http.StatusOK, c.page(views[:min(len(views), 3000)])}
	}))
}

func createPull(c call, p post) answer {
	tips := c.repo.tips()
	if tips[p.Head] == "" || tips[p.Base] == "" {
		return invalid("head or base is invalid")
	}
	if ahead, _ := c.repo.Git("rev-list", "-1", tips[p.Base]+".."+tips[p.Head]); ahead == "" {
		return invalid("No commits between " + p.Base + " and " + p.Head)
	}
	if p.Draft && c.repo.noDrafts {
		return invalid("Draft pull requests are not supported in this repository.")
	}
	for _, pull := range c.repo.issues {
		if pull.Branch == p.Head && !pull.Closed {
			return invalid("A pull request already exists for " + p.Head + ".")
		}
	}
	pull, err := c.repo.open(Issue{Author: c.token.Login, Branch: p.Head, Base: p.Base, Draft: p.Draft})
	if err != nil {
		return answer{http.StatusInternalServerError, problem(err.Error())}
	}
	p.apply(pull)
	return answer{http.StatusCreated, c.repo.fullPullView(pull)}
}

func (r *Repo) diff(pull *Issue) string {
	diff, _ := r.Git("-c", "core.quotePath=false", "diff", "--find-renames", pull.baseSHA+"..."+pull.Head)
	if diff == "" {
		return ""
	}
	return diff + "\n"
}

// fileView describes one file's section of a diff. Binary and very large changes have no patch.
func (r *Repo) fileView(section string) object {
	header, hunks, _ := strings.Cut(section, "\n@@")
	first, _, _ := strings.Cut(header, "\n")
	before, after, _ := strings.Cut(strings.TrimPrefix(first, "a/"), " b/")
	added, removed := strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	view := with(urls(r.api(), "blob contents raw"),
		object{"filename": after, "status": "modified", "sha": nil, "additions": added, "deletions": removed, "changes": added + removed})
	switch {
	case strings.Contains(header, "\nnew file"):
		view["status"] = "added"
	case strings.Contains(header, "\ndeleted file"):
		view["status"] = "removed"
	case before != after:
		view["status"], view["previous_filename"] = "renamed", before
	}
	if hunks != "" && added+removed <= 20000 {
		view["patch"] = "@@" + strings.TrimSuffix(hunks, "\n")
	}
	return view
}
