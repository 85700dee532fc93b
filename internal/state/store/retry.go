package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

// MaxAttempts is how often anything is tried while other changes get in its way.
const MaxAttempts = 16

// The pause between two attempts is random, up to a bound that doubles from firstPause to maxPause.
const (
	firstPause = 2 * time.Millisecond
	maxPause   = 256 * time.Millisecond
)

// Retry repeats an attempt for as long as it ends in ErrConflict, and returns that if the last one does too.
// The attempt must read afresh.
func Retry(ctx context.Context, attempt func() error) error {
	return RetryUpTo(ctx, MaxAttempts, attempt)
}

// RetryUpTo is Retry with another number of attempts.
func RetryUpTo(ctx context.Context, attempts int, attempt func() error) error {
	pause := firstPause
	for range attempts {
		if err := attempt(); !errors.Is(err, ErrConflict) {
			return err
		}

		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(pause)):
			pause = min(2*pause, maxPause)
		}
	}
	return ErrConflict
}
