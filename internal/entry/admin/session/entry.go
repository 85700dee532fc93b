package session

import (
	"context"
	"errors"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/state/store"
)

// kind keeps a token of one kind from being taken for another.
type kind string

const (
	sessionKind kind = "session"
	linkKind    kind = "link"
	formKind    kind = "form"
)

// key is where a token's entry lies. The IAM policies in template.yaml name the start of the partition.
func (k kind) key(token string) store.Key {
	return store.Key{Partition: "console#" + identity.Hash(token), Sort: string(k)}
}

// entry is the stored item of every kind.
type entry struct {
	Holder holder `json:"holder,omitzero"`
	// ExpiresAt is what counts, since the table removes an item late.
	ExpiresAt time.Time `json:"expires_at"`
}

// StoreFormat implements store.Formatted.
func (entry) StoreFormat() int {
	return store.SecondFormat
}

// creation returns the change that stores an entry, unless the token has one already.
func (k kind) creation(token string, e entry) (store.Change, error) {
	it, err := store.NewItem(k.key(token), e)
	it.Expires = e.ExpiresAt.Unix() + 1 // Unix rounds down.
	return store.Change{Key: it.Key, Put: &it}, err
}

// create stores an entry under a new token. It makes the other changes in the same commit.
func (s *Sessions) create(
	ctx context.Context,
	k kind,
	h holder,
	lifetime time.Duration,
	others ...store.Change,
) (Ticket, error) {
	ticket := Ticket{Token: identity.NewSecret(), ExpiresAt: time.Now().UTC().Add(lifetime)}
	creation, err := k.creation(ticket.Token, entry{Holder: h, ExpiresAt: ticket.ExpiresAt})
	if err != nil {
		return Ticket{}, err
	}
	if err := s.Table.Commit(ctx, append(others, creation)...); err != nil {
		return Ticket{}, err
	}
	return ticket, nil
}

// found is an entry that has not expired.
type found struct {
	holder holder
	item   store.Item
}

// find returns nil for a token whose entry is absent, expired or damaged. Signing in again fixes each of those.
func (s *Sessions) find(ctx context.Context, k kind, token string) (*found, error) {
	if token == "" {
		return nil, nil
	}
	items, err := s.Table.Get(ctx, k.key(token))
	if err != nil || !items[0].Exists() {
		return nil, err
	}

	e, err := store.Decode[entry](items[0])
	if errors.Is(err, store.ErrDamaged) {
		s.Guard.Log.ErrorContext(ctx, "a damaged item is left out", "error", err)
		return nil, nil
	}
	if err != nil || !time.Now().Before(e.ExpiresAt) {
		return nil, err
	}
	return &found{holder: e.Holder, item: items[0]}, nil
}
