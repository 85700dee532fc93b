// Package quota limits the calls that one caller makes in a clock minute. The counters lie in the
// store, so that the limit holds across all instances.
package quota

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

const (
	secondsPerMinute = 60
	// counterLife is how long a minute's counter is kept before the store may remove it.
	counterLife = time.Hour
)

// Limiter counts calls.
type Limiter struct {
	// Table is the calls table.
	Table store.Table
	// PerMinute is the quota of a principal who has none of their own. If it is 0 they have none.
	PerMinute int
}

// Take counts a call that arrived at now. It refuses the call if the principal's quota is used up, or
// if it cannot be counted. A principal without a quota costs no request to the store.
func (l *Limiter) Take(ctx context.Context, principal *identity.Principal, now time.Time) *toolerr.Error {
	limit := cmp.Or(principal.PerMinute, l.PerMinute)
	if limit == 0 {
		return nil
	}

	minute := now.Unix() / secondsPerMinute
	expires := now.Add(counterLife).Unix()
	taken, err := l.Table.Take(ctx, counterKey(principal, minute), limit, expires)
	if err != nil {
		return toolerr.GatewayFailure("the quota could not be counted: " + err.Error())
	}
	if taken {
		return nil
	}

	nextMinute := (minute + 1) * secondsPerMinute
	reason := fmt.Sprintf("the quota of %d calls a minute is used up", limit)
	return &toolerr.Error{
		Code:      toolerr.RateLimited,
		Reason:    reason,
		Message:   fmt.Sprintf("%s. Wait %d seconds.", reason, nextMinute-now.Unix()),
		Retryable: true,
	}
}

// counterKey gives each key a counter of its own. A person who signs in has one for all their tokens.
func counterKey(principal *identity.Principal, minute int64) store.Key {
	partition := "quota#key#" + principal.KeyID
	if principal.KeyID == "" {
		partition = "quota#user#" + principal.User
	}
	return store.Key{Partition: partition, Sort: strconv.FormatInt(minute, 10)}
}
