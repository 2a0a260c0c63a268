package model

import (
	"encoding/json"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// Reply is a completion or, when Status is set, a raw response.
type Reply struct {
	Content      string
	Refusal      string
	FinishReason string // "stop" unless set
	Delay        time.Duration

	Status int
	Header map[string]string
	Body   string
}

type object = map[string]any

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// InTurn gives the replies in order, and then the last one for ever.
func InTurn(replies ...Reply) Script {
	var asked atomic.Int64
	return func(Request) Reply { return replies[min(int(asked.Add(1)), len(replies))-1] }
}

// JSON is a completion that holds the value.
func JSON(value any) Reply { return Reply{Content: encode(value)} }

// Advice is an answer to darn's question about a broken locator. The verdict is rot, regression or unsure.
func Advice(verdict string, agrees bool, reason string, locators ...string) Reply {
	return JSON(object{"reason": reason, "verdict": verdict, "agrees": agrees, "element": nil, "locators": append([]string{}, locators...)})
}

// Error is a failure in the service's own format.
func Error(status int, kind, code, message string) Reply {
	return Reply{Status: status, Body: encode(object{"error": object{"message": message, "type": kind, "param": nil, "code": code}})}
}

// RateLimited is a 429 that passes after the wait.
func RateLimited(wait time.Duration) Reply {
	reply := Error(http.StatusTooManyRequests, "requests", "rate_limit_exceeded", "Rate limit reached for requests.")
	reply.Header = map[string]string{
		"Retry-After-Ms": strconv.FormatInt(wait.Milliseconds(), 10),
		"Retry-After":    strconv.Itoa(int((wait + time.Second - 1) / time.Second)),
	}
	return reply
}

// OutOfQuota is a 429 that does not pass.
func OutOfQuota() Reply {
	return Error(http.StatusTooManyRequests, "insufficient_quota", "credit_balance_exhausted", "You exceeded your current quota.")
}

// BadGateway is a proxy's failure, which is not JSON.
func BadGateway() Reply {
	return Reply{Status: http.StatusBadGateway, Header: map[string]string{"Content-Type": "text/html"}, Body: "<h1>502 Bad Gateway</h1>"}
}
