package branch

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/prstate/hub"
)

// A part of a ref may not begin with a dot, end in .lock or hold two dots, and a repository's name may.
var (
	toRef, fromRef = strings.NewReplacer(".", "+"), strings.NewReplacer("+", ".")
	pullBranch     = regexp.MustCompile(`^darn/([^/]+/[^/]+)/pr-([1-9]\d{0,8})$`)
)

// ForPull names the repair branch of a frontend pull request.
func ForPull(ref hub.Ref) string {
	return fmt.Sprintf("darn/%s/pr-%d", toRef.Replace(strings.ToLower(ref.Repo.String())), ref.Number)
}

// ForIssue names the repair branch of an issue.
func ForIssue(number int) string { return fmt.Sprintf("darn/issue-%d", number) }

// PullOf undoes ForPull.
func PullOf(name string) (hub.Ref, bool) {
	m := pullBranch.FindStringSubmatch(name)
	if m == nil {
		return hub.Ref{}, false
	}
	repo, err := hub.ParseRepo(fromRef.Replace(m[1]))
	number, _ := strconv.Atoi(m[2])
	return hub.Ref{Repo: repo, Number: number}, err == nil
}
