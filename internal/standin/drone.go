package standin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// DroneToken is the one token that the Drone stand-in accepts.
const DroneToken = "standInTokenOfTheLocalDrone00000"

// Drone is a running stand-in for a Drone server that posts its statuses to a GitHub stand-in.
type Drone struct {
	URL string

	server *httptest.Server
	mutex  sync.Mutex
	builds []Build
}

// Build has one stage, in which a clone step passes and a test step writes Log.
type Build struct {
	Repo   *Repo
	SHA    string
	Status string // such as failure, success or blocked
	Log    string
}

// NewDrone starts a stand-in on the loopback interface.
func NewDrone() *Drone {
	d := &Drone{}
	routes := http.NewServeMux()
	const path = " /api/repos/{owner}/{repo}/builds/{number}"
	routes.HandleFunc("GET"+path, d.onBuild(showBuild))
	routes.HandleFunc("GET"+path+"/logs/1/2", d.onBuild(showLog))
	routes.HandleFunc("POST"+path, d.onBuild(d.restart))
	d.server = httptest.NewServer(routes)
	d.URL = d.server.URL
	return d
}

// Close stops the server.
func (d *Drone) Close() { d.server.Close() }

// Env returns the variables that point darn at the stand-in.
func (d *Drone) Env() map[string]string {
	return map[string]string{"DRONE_SERVER": d.URL, "DRONE_TOKEN": DroneToken}
}

// AddBuild records a build, posts its commit status, and returns its number.
func (d *Drone) AddBuild(build Build) int {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.builds = append(d.builds, build)
	state := map[string]string{"success": "success", "failure": "failure", "pending": "pending", "running": "pending", "blocked": "pending"}[build.Status]
	if state == "" {
		state = "error"
	}
	build.Repo.AddStatus(Status{build.SHA, "continuous-integration/drone/pr", state, fmt.Sprintf("%s/%s/%d", d.URL, build.Repo.Name, len(d.builds))})
	return len(d.builds)
}

// Builds returns the builds, in the order of their numbers.
func (d *Drone) Builds() []Build {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.builds)
}

func (d *Drone) onBuild(handle func(number int, build Build) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		builds := d.Builds()
		switch number, _ := strconv.Atoi(r.PathValue("number")); {
		case bearer(r) != DroneToken:
			answer{http.StatusUnauthorized, object{"message": "Unauthorized"}}.write(w)
		case number < 1 || number > len(builds) || builds[number-1].Repo.Name != r.PathValue("owner")+"/"+r.PathValue("repo"):
			answer{http.StatusNotFound, object{"message": "Not Found"}}.write(w)
		default:
			handle(number, builds[number-1]).write(w)
		}
	}
}

// showBuild gives ids that differ from the numbers, by which logs are addressed.
func showBuild(number int, build Build) answer {
	steps := []object{{"id": 901, "number": 1, "name": "clone", "status": "success"}, {"id": 902, "number": 2, "name": "smoke", "status": build.Status}}
	return answer{http.StatusOK, object{"id": 700 + number, "number": number, "status": build.Status, "after": build.SHA,
		"stages": []object{{"id": 801, "number": 1, "name": "default", "status": build.Status, "steps": steps}}}}
}

func showLog(_ int, build Build) answer {
	lines := []object{}
	for line := range strings.Lines(build.Log) {
		lines = append(lines, object{"pos": len(lines), "out": line, "time": 0})
	}
	return answer{http.StatusOK, lines}
}

func (d *Drone) restart(_ int, build Build) answer {
	if build.Status == "blocked" || build.Status == "declined" {
		return answer{http.StatusBadRequest, object{"message": "cannot start a " + build.Status + " build"}}
	}
	build.Status, build.Log = "pending", ""
	return showBuild(d.AddBuild(build), build)
}
