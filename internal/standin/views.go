package standin

import (
	"fmt"
	"maps"
	"strings"
)

// stamp is every creation time. Lists are ordered by id.
const stamp = "2026-01-02T03:04:05Z"

func with(parts ...object) object {
	joined := object{}
	for _, part := range parts {
		maps.Copy(joined, part)
	}
	return joined
}

// each gives value to every one of the space-separated fields.
func each(value any, fields string) object {
	filled := object{}
	for field := range strings.FieldsSeq(fields) {
		filled[field] = value
	}
	return filled
}

// urls fills the *_url fields that GitHub's description requires and darn never follows.
func urls(base, names string) object {
	filled := object{"url": base}
	for name := range strings.FieldsSeq(names) {
		filled[name+"_url"] = base + "/" + name
	}
	return filled
}

func dated() object { return each(stamp, "created_at updated_at") }

func node(id int64) object { return with(dated(), object{"id": id, "node_id": fmt.Sprint("node", id)}) }

func isBot(login string) bool { return strings.HasSuffix(login, "[bot]") }

func (g *GitHub) user(login string) object {
	kind := "User"
	if isBot(login) {
		kind = "Bot"
	}
	return with(urls(g.URL+APIPath+"/users", "avatar events followers following gists html organizations received_events repos starred subscriptions"),
		object{"id": 1, "node_id": "user", "login": login, "type": kind, "site_admin": false, "gravatar_id": nil})
}

func (r *Repo) api() string { return r.hub.URL + APIPath + "/repos/" + r.Name }

func (r *Repo) view() object {
	owner, name, _ := strings.Cut(r.Name, "/")
	return with(node(r.id),
		urls(r.api(), "archive assignees blobs branches collaborators comments commits compare contents contributors deployments downloads "+
			"events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges milestones "+
			"notifications pulls releases stargazers statuses subscribers subscription tags teams trees git ssh svn"),
		each(nil, "description homepage language mirror_url license"),
		each(false, "fork archived disabled has_downloads has_projects has_wiki has_pages has_discussions"),
		each(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count"),
		object{
			"name": name, "full_name": r.Name, "owner": r.hub.user(owner), "private": true, "has_issues": true, "pushed_at": stamp,
			"default_branch": DefaultBranch, "html_url": r.hub.URL + "/" + r.Name, "clone_url": r.URL(),
		})
}

// postView holds what issues and pull requests share.
func (r *Repo) postView(issue *Issue) object {
	labels := []object{}
	for _, name := range issue.Labels {
		labels = append(labels, with(node(1), each(nil, "archived_at archived_by"),
			object{"url": r.api() + "/labels", "name": name, "description": "", "color": "ededed", "default": false}))
	}
	return with(node(issue.id), each(nil, "assignee milestone"), object{
		"number": issue.Number, "title": issue.Title, "body": issue.Body, "state": issue.state(), "locked": false, "labels": labels,
		"user": r.hub.user(issue.Author), "html_url": issue.URL, "author_association": "NONE", "closed_at": stampIf(issue.Closed), "comments": len(issue.Comments),
	})
}

func stampIf(happened bool) any {
	if happened {
		return stamp
	}
	return nil
}

func (r *Repo) issueView(issue *Issue) object {
	view := with(r.postView(issue), urls(r.api(), "comments events labels repository"))
	if issue.IsPull() {
		view["pull_request"] = urls(issue.URL, "diff html patch")
	}
	return view
}

// pullView is a pull request as lists give it.
func (r *Repo) pullView(pull *Issue) object {
	end := func(ref, sha string) object {
		owner, _, _ := strings.Cut(r.Name, "/")
		return object{"label": owner + ":" + ref, "ref": ref, "sha": sha, "repo": r.view(), "user": r.hub.user(owner)}
	}
	return with(r.postView(pull), urls(r.api(), "comments commits diff issue patch review_comment review_comments statuses"), object{
		"_links": each(object{"href": pull.URL}, "comments commits statuses html issue review_comments review_comment self"),
		"head":   end(pull.Branch, pull.Head), "base": end(pull.Base, pull.baseSHA), "draft": pull.Draft, "auto_merge": nil,
		"merged_at": stampIf(pull.Merged), "merge_commit_sha": nil,
	})
}

func (r *Repo) fullPullView(pull *Issue) object {
	return with(r.pullView(pull), each(0, "additions deletions changed_files commits review_comments"), each(nil, "mergeable merged_by"),
		object{"merged": pull.Merged, "mergeable_state": "unknown", "maintainer_can_modify": false})
}

func (r *Repo) commentView(issue *Issue, comment Comment) object {
	return with(node(comment.id), urls(r.api(), "issue"), object{
		"body": comment.Body, "user": r.hub.user(comment.Author), "html_url": fmt.Sprintf("%s#issuecomment-%d", issue.URL, comment.id),
	})
}
