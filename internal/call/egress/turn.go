package egress

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

// A reply is held whole while it is checked. So that many calls at once cannot use up the memory, only a few may hold
// a large one. The others leave the rest of theirs unread until it is their turn.
const (
	// MaxSmallReplyBytes is how much of a reply is read without a turn.
	MaxSmallReplyBytes = 512 << 10
	// MaxLargeReplies is how many calls can have their turn at once.
	MaxLargeReplies = 3
	// MaxLargeRepliesOfHost keeps one slow host from holding up all others.
	MaxLargeRepliesOfHost = MaxLargeReplies - 1
)

// ErrWaited is a large reply whose time ran out, mostly while it waited for its turn.
var ErrWaited = errors.New("the time ran out, as the reply had to wait for other calls' large replies")

// places has an element for each turn that is taken.
type places chan struct{}

// Turns is shared by all calls. It is safe for concurrent use.
type Turns struct {
	all places

	mu     sync.Mutex
	ofHost map[string]places
}

// NewTurns returns turns that are all free.
func NewTurns() *Turns {
	return &Turns{all: make(places, MaxLargeReplies), ofHost: map[string]places{}}
}

func (t *Turns) placesOf(host string) places {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ofHost[host] == nil {
		t.ofHost[host] = make(places, MaxLargeRepliesOfHost)
	}
	return t.ofHost[host]
}

// Turn is one call's right to hold large replies. It is taken when a reply first proves large, and must be ended. It
// is not safe for concurrent use.
type Turn struct {
	turns *Turns
	host  string

	// held is where it has a place. That is nowhere until it is taken.
	held    []places
	takenAt time.Time
	waited  time.Duration
}

// For returns a turn for a call to a host, which is not yet taken.
func (t *Turns) For(host string) *Turn {
	return &Turn{turns: t, host: host}
}

func (t *Turn) take(ctx context.Context) error {
	asked := time.Now()
	defer func() {
		t.takenAt = time.Now()
		t.waited = t.takenAt.Sub(asked)
	}()

	for _, queue := range []places{t.turns.placesOf(t.host), t.turns.all} {
		select {
		case queue <- struct{}{}:
			t.held = append(t.held, queue)
		case <-ctx.Done():
			t.End()
			return ctx.Err()
		}
	}
	return nil
}

// End lets the next call have its turn.
func (t *Turn) End() {
	for _, queue := range t.held {
		<-queue
	}
	t.held = nil
}

// explain keeps the service from being blamed for time that was spent waiting.
func (t *Turn) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) && t.waited > time.Since(t.takenAt) {
		return ErrWaited
	}
	return err
}

// bodyInTurn is a reply's body that takes a turn before it gives more than MaxSmallReplyBytes.
type bodyInTurn struct {
	io.ReadCloser
	turn *Turn
	// request ends the wait.
	request context.Context
	read    int
}

func (b *bodyInTurn) Read(into []byte) (int, error) {
	count, err := b.ReadCloser.Read(into)
	b.read += count
	if b.read > MaxSmallReplyBytes && b.turn.held == nil {
		if err := b.turn.take(b.request); err != nil {
			return 0, b.turn.explain(err)
		}
	}
	return count, b.turn.explain(err)
}
