package gateway

import (
	"context"
	"time"
)

// A request's context ends in two ways: the caller hangs up, or the request's time runs out. This file
// and clock.go say which of them stops which step.

// RecordReserve is the last part of a request's time. The upstream never gets it, so that the record
// can still be written.
const RecordReserve = 1500 * time.Millisecond

// ownLimit is how long a request may take before its record, where nothing else limits it. With
// RecordReserve, that leaves half a second of the promised 25 for the reply.
const ownLimit = 23 * time.Second

// unlimitedKey is the key under which a context from LimitTime holds the one that it was made from.
type unlimitedKey struct{}

// LimitTime gives a deadline to a request that has none, as is the case outside Lambda. Unlike a
// function's, this deadline kills nothing. So RecordReserve comes after it and not before, and an
// operation with a longer timeout still gets that.
func LimitTime(request context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithValue(request, unlimitedKey{}, request), ownLimit)
}

// withoutOwnLimit undoes LimitTime. It reports false for a context that did not come from there.
func withoutOwnLimit(request context.Context) (context.Context, bool) {
	unlimited, ok := request.Value(unlimitedKey{}).(context.Context)
	if !ok {
		return request, false
	}
	return unlimited, true
}

// workDeadline returns when all but the last record must be over. It is the zero time if there is no limit.
func workDeadline(request context.Context) time.Time {
	deadline, hasDeadline := request.Deadline()
	_, isOwnLimit := withoutOwnLimit(request)
	if !hasDeadline || isOwnLimit {
		return deadline
	}
	return deadline.Add(-RecordReserve)
}

// storeContext is for a change to the store before the last record. It outlives a caller who hangs up.
func storeContext(request context.Context) (context.Context, context.CancelFunc) {
	return detachedUntil(request, workDeadline(request))
}

// recordContext is for a call's last record. It outlives a caller who hangs up, but not the request's time.
func recordContext(request context.Context) (context.Context, context.CancelFunc) {
	deadline, _ := request.Deadline()
	_, isOwnLimit := withoutOwnLimit(request)
	if isOwnLimit {
		deadline = later(deadline, time.Now()).Add(RecordReserve)
	}
	return detachedUntil(request, deadline)
}

// detachedUntil returns a context that ends only at the deadline, or never if that is the zero time.
func detachedUntil(request context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	detached := context.WithoutCancel(request)
	if deadline.IsZero() {
		return detached, func() {}
	}
	return context.WithDeadline(detached, deadline)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
