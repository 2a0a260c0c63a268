package standin

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Fault makes requests fail.
type Fault struct {
	Match      string // part of "METHOD /path?query"; empty matches all
	WritesOnly bool   // pushes are writes too
	Skip       int    // matching requests to let through first
	Times      int    // 0 means until Recover
	Applied    bool   // the request takes effect, and only its reply is lost
	Outage     bool   // from then on every request fails, as if the client had been killed

	Status  int
	Message string
	Header  http.Header

	used int
}

// Inject adds a fault.
func (g *GitHub) Inject(fault Fault) {
	defer g.lock()()
	g.faults = append(g.faults, &fault)
}

// Recover removes all faults.
func (g *GitHub) Recover() {
	defer g.lock()()
	g.faults = nil
}

// Interruption cuts the client off at its nth write from now, counted from 0, before or after that takes effect.
func Interruption(nth int, applied bool) Fault {
	return Fault{WritesOnly: true, Skip: nth, Applied: applied, Outage: true, Status: http.StatusBadGateway, Message: "Bad Gateway"}
}

// PrimaryRateLimit refuses one request with 403 or 429, and names the time at which the limit resets.
func PrimaryRateLimit(status int, reset time.Time) Fault {
	return Fault{Times: 1, Status: status, Message: "API rate limit exceeded", Header: http.Header{
		"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(reset.Unix(), 10)},
	}}
}

// SecondaryRateLimit refuses one write with 403 or 429. With seconds at 0 it does not say for how long.
func SecondaryRateLimit(status, seconds int) Fault {
	fault := Fault{Match: APIPath, WritesOnly: true, Times: 1, Status: status, Message: "You have exceeded a secondary rate limit"}
	if seconds > 0 {
		fault.Header = http.Header{"Retry-After": {strconv.Itoa(seconds)}}
	}
	return fault
}

func (g *GitHub) faultFor(exchange Exchange) *Fault {
	for _, fault := range g.faults {
		spent := fault.Times > 0 && fault.used == fault.Times
		if spent || fault.WritesOnly && !exchange.Write || !strings.Contains(exchange.Method+" "+exchange.URL, fault.Match) {
			continue
		}
		if fault.Skip > 0 {
			fault.Skip--
			continue
		}
		fault.used++
		if fault.Outage {
			g.faults = []*Fault{{Status: fault.Status, Message: fault.Message}}
		}
		return fault
	}
	return nil
}
