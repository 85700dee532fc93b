package egress

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"toolgate/internal/contract"
)

// ErrTooLarge is a reply over contract.MaxReplyBytes.
var ErrTooLarge = errors.New("the reply is over the limit of 8 MiB")

// A reply is held whole while it is checked. So that many calls at once cannot use up the memory, only a few may hold
// a large one. The others leave the rest of theirs unread until it is their turn.
const (
	// MaxSmallReplyBytes is how much of a reply is read without a turn.
	MaxSmallReplyBytes = 512 << 10
	// MaxLargeReplies is how many calls can have their turn at once.
	MaxLargeReplies = 3
)

// ErrWaited is a large reply whose time ran out, after it had to wait for its turn.
var ErrWaited = errors.New("the time ran out, as the reply had to wait for other calls' large replies")

// Turns is shared by all calls. It has an element for each turn that is taken.
type Turns chan struct{}

// NewTurns returns MaxLargeReplies turns that are free.
func NewTurns() Turns {
	return make(Turns, MaxLargeReplies)
}

// Turn is one call's right to hold large replies. It is taken when a reply first proves large, and must be ended. It
// is not safe for concurrent use.
type Turn struct {
	all       Turns
	isTaken   bool
	hasWaited bool
}

// New returns a turn that is not yet taken.
func (all Turns) New() *Turn {
	return &Turn{all: all}
}

func (t *Turn) take(ctx context.Context) error {
	if t.isTaken {
		return nil
	}
	t.hasWaited = len(t.all) == cap(t.all)
	select {
	case t.all <- struct{}{}:
		t.isTaken = true
		return nil
	case <-ctx.Done():
		return t.explain(ctx.Err())
	}
}

// explain keeps the service from being blamed for a wait.
func (t *Turn) explain(err error) error {
	if t.hasWaited && errors.Is(err, context.DeadlineExceeded) {
		return ErrWaited
	}
	return err
}

// End lets the next call have its turn.
func (t *Turn) End() {
	if t.isTaken {
		t.isTaken = false
		<-t.all
	}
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
	if b.read > MaxSmallReplyBytes {
		if err := b.turn.take(b.request); err != nil {
			return 0, err
		}
	}
	count, err := b.ReadCloser.Read(into)
	b.read += count
	return count, b.turn.explain(err)
}

// ReadBody reads a whole reply, or gives ErrTooLarge.
func ReadBody(resp *http.Response) ([]byte, error) {
	if resp.ContentLength > contract.MaxReplyBytes {
		return nil, ErrTooLarge
	}
	if resp.ContentLength >= 0 {
		body, err := setAside(resp, resp.ContentLength)
		if err == nil {
			_, err = io.ReadFull(resp.Body, body)
		}
		return body, err
	}

	// The length is not known, as with a chunked or a compressed reply.
	start, err := io.ReadAll(io.LimitReader(resp.Body, MaxSmallReplyBytes+1))
	if err != nil || len(start) <= MaxSmallReplyBytes {
		return start, err
	}

	// A buffer that grew step by step would be held twice at the end.
	room, err := setAside(resp, contract.MaxReplyBytes+1+bytes.MinRead)
	if err != nil {
		return nil, err
	}
	body := bytes.NewBuffer(append(room[:0], start...))
	_, err = body.ReadFrom(io.LimitReader(resp.Body, int64(contract.MaxReplyBytes+1-len(start))))
	if body.Len() > contract.MaxReplyBytes {
		return nil, ErrTooLarge
	}
	return body.Bytes(), err
}

// setAside returns memory for a reply. If that is much, it first waits for the reply's turn.
func setAside(resp *http.Response, size int64) ([]byte, error) {
	inTurn, hasTurn := resp.Body.(*bodyInTurn)
	if hasTurn && size > MaxSmallReplyBytes {
		if err := inTurn.turn.take(inTurn.request); err != nil {
			return nil, err
		}
	}
	return make([]byte, size), nil
}
