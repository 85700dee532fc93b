package catalog

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/identity"
	"toolgate/internal/state/store"
)

// Grant is what a key stands for.
type Grant struct {
	identity.Caller
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Key is a bearer credential, less its secret.
type Key struct {
	ID string `json:"id"`
	Grant
	CreatedAt time.Time `json:"created_at"`
	CreatedBy string    `json:"created_by"`
}

type storedKey struct {
	Key
	Hash string `json:"hash"`
}

// maxGrantBytes bounds an item that every request reads.
const maxGrantBytes = 16 << 10

var toolPattern = regexp.MustCompile(`^[a-z0-9_*]{1,64}$`)

func (g *Grant) check() error {
	if data, err := json.Marshal(g); err != nil || len(data) > maxGrantBytes {
		return errors.New("the key is over the limit of 16 KiB")
	}
	for _, pattern := range g.Tools {
		if !toolPattern.MatchString(pattern) {
			return fmt.Errorf("tools: %.80q is not a tool's name or a pattern such as tasks_*", pattern)
		}
	}
	if g.PerMinute < 0 {
		return errors.New("per_minute must not be negative")
	}
	return identity.CheckPersona(g.Persona)
}

// CreateKey returns the new key and its token, which is not kept.
func (c *Catalog) CreateKey(ctx context.Context, actor string, grant Grant) (*Key, string, error) {
	if err := grant.check(); err != nil {
		return nil, "", refuse(CodeInvalidKey, "%v", err)
	}
	var id, token string
	key, err := retry(ctx, func() (*Key, error) {
		id, token = identity.NewKeyToken()
		key := Key{ID: id, Grant: grant, CreatedAt: time.Now().UTC(), CreatedBy: actor}
		var tx transaction
		put(&tx, store.Item{Key: keyKey(id)}, storedKey{Key: key, Hash: identity.Hash(token)})
		detail := fmt.Sprintf("user: %s, tenant: %s, roles: %v, write: %t, admin: %t", grant.User, grant.Tenant, grant.Roles, grant.Write, grant.Admin)
		return &key, c.commit(ctx, &tx, Event{Actor: actor, Action: "key.create", Target: id, Detail: detail})
	})
	return key, token, err
}

// RevokeKey deletes a key, which stops the very next request that carries it.
func (c *Catalog) RevokeKey(ctx context.Context, actor, id string) error {
	if !identity.ValidKeyID(id) {
		return refuse(CodeNotFound, "there is no such key: give its id, not its token")
	}
	return c.remove(ctx, keyKey(id), Event{Actor: actor, Action: "key.revoke", Target: id})
}

// Keys lists the keys.
func (c *Catalog) Keys(ctx context.Context, w Window) (Page[Key], error) {
	return list(ctx, c, store.Range{Partition: keyPartition, After: w.After}, w.Limit, store.Decode[Key])
}

// Credential is how a request says who it is: a key's token, still to be checked, or a caller
// whom someone else has verified.
type Credential struct {
	Token  string
	Caller *identity.Caller
}

// Authenticate returns a credential's caller, or identity.ErrUnauthenticated.
func (c *Catalog) Authenticate(ctx context.Context, cred Credential) (*identity.Caller, error) {
	caller, _, err := c.getAs(ctx, cred)
	return caller, err
}

// getAs authenticates and reads items, in one request to the store.
func (c *Catalog) getAs(ctx context.Context, cred Credential, keys ...store.Key) (*identity.Caller, []store.Item, error) {
	if cred.Caller != nil {
		items, err := c.table.Get(ctx, keys...)
		return cred.Caller, items, err
	}
	id, ok := identity.KeyID(cred.Token)
	if !ok {
		return nil, nil, identity.ErrUnauthenticated
	}
	items, err := c.table.Get(ctx, append(keys, keyKey(id))...)
	if err != nil {
		return nil, nil, err
	}
	key, err := decodeIfExists[storedKey](items[len(keys)])
	if err != nil {
		return nil, nil, err
	}
	if key == nil || !identity.Matches(cred.Token, key.Hash) || !key.ExpiresAt.IsZero() && !time.Now().Before(key.ExpiresAt) {
		return nil, nil, identity.ErrUnauthenticated
	}
	key.KeyID = id
	return &key.Caller, items[:len(keys)], nil
}
