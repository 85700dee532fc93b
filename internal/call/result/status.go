package result

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// statusClass is the first digit of an HTTP status.
type statusClass int

const (
	classSuccess     statusClass = 2
	classRedirect    statusClass = 3
	classServerError statusClass = 5
)

// defaultRetrySeconds is how long the model is told to wait if the upstream does not say.
const defaultRetrySeconds = 60

func classOf(status int) statusClass {
	return statusClass(status / 100)
}

// statusName returns a status with its standard text, such as "404 Not Found".
func statusName(status int) string {
	return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
}

// statusError tells the model what a status that is not a success means, and what to do about it.
func statusError(c *contract.Compiled, args *jsontree.Value, reply *Reply) *toolerr.Error {
	status := reply.Status
	answered := "the service answered " + statusName(status)
	failure := &toolerr.Error{
		Code:   toolerr.UpstreamError,
		Reason: "the upstream answered " + statusName(status),
	}

	switch {
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		failure.Code = toolerr.InvalidArgument
		failure.Message = "the service refused the arguments; correct the call." + explanation(c, args, reply)

	case status == http.StatusConflict:
		failure.Message = answered + "; read the current state before you try again." + explanation(c, args, reply)

	case status == http.StatusForbidden || status == http.StatusNotFound || status == http.StatusGone:
		// All three read the same, or the model could learn which records exist.
		failure.Code = toolerr.NotAvailable
		failure.Message = "not available or not permitted. Check the id; do not try others."

	case status == http.StatusTooManyRequests:
		failure.Code = toolerr.RateLimited
		failure.Message = fmt.Sprintf("the service is limiting calls. Wait %d seconds.", retrySeconds(reply))
		failure.Retryable = true

	case status == http.StatusUnauthorized:
		failure.Message = answered + ": " + whoseCredential(c.Service.Auth)

	case classOf(status) == classRedirect:
		failure.Message = answered + ", and redirects are never followed. Tell the gateway's administrator."

	case classOf(status) == classServerError || status == http.StatusRequestTimeout:
		failure.Message = answered + "."
		failure.Retryable = true

	default:
		failure.Message = answered + ". Repeating the call will not help."
	}
	return failure
}

// whoseCredential says which credential an upstream has refused, and who can fix that.
func whoseCredential(auths contract.Auths) string {
	switch {
	case len(auths.SecretFacts()) > 0:
		return "it refused the credential that is stored for this user, which may have expired or been revoked. " +
			"Tell the user to have the gateway's administrator store a new one."
	case auths.Has(contract.AuthTokenExchange):
		return "it refused this user's token. Try once more, and then tell the user to sign in again."
	case auths.Has(contract.AuthIdentity):
		return "it did not accept who the gateway says this user is. If that lasts, tell the gateway's administrator."
	default:
		return "it refused the gateway's own credential. If that lasts, tell the gateway's administrator."
	}
}

// retrySeconds reads the Retry-After header, which holds either a number of seconds or a date.
func retrySeconds(reply *Reply) int {
	header := reply.Header.Get("Retry-After")

	seconds, err := strconv.Atoi(header)
	if err == nil && seconds >= 0 {
		return seconds
	}

	date, err := http.ParseTime(header)
	if err != nil {
		return defaultRetrySeconds
	}
	roundedUp := int(date.Sub(reply.ReadAt).Seconds()) + 1
	return max(roundedUp, 1)
}
