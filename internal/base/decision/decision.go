// Package decision holds the answer to every question of the form "may this happen?".
package decision

// Decision allows or denies something. Its zero value denies, so a check that forgets to decide
// fails closed.
type Decision struct {
	allowed bool
	reason  string
}

// Allow lets something happen.
func Allow() Decision {
	return Decision{allowed: true}
}

// Deny refuses something. The reason may go into a record or a log, so it must hold no secret and
// no argument's value.
func Deny(reason string) Decision {
	return Decision{reason: reason}
}

// Allowed reports whether the thing may happen.
func (d Decision) Allowed() bool {
	return d.allowed
}

// Reason says why it was denied. It is "" if it was allowed.
func (d Decision) Reason() string {
	if !d.allowed && d.reason == "" {
		return "nothing allowed it"
	}
	return d.reason
}
