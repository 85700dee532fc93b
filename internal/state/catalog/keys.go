package catalog

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Grant is the stored form of what a key stands for. identity.Principal explains the fields.
type Grant struct {
	contract.Persona
	Write     bool     `json:"write"`
	Admin     bool     `json:"admin"`
	Tools     []string `json:"tools,omitzero"`
	PerMinute int      `json:"per_minute,omitzero"`
	// ExpiresAt is the moment from which the key is refused. The zero time means never.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Scope     *Scope    `json:"scope,omitzero"`
	Approver  bool      `json:"approver,omitzero"`
}

// Key is a bearer key, without anything of its token.
type Key struct {
	ID string `json:"id"`
	Grant
	CreatedAt time.Time `json:"created_at"`
	CreatedBy string    `json:"created_by"`
}

// storedKey is a key's item. The hash of the token never leaves this package.
type storedKey struct {
	Key
	Hash string `json:"hash"`
}

// maxGrantBytes keeps small an item that each of the key's requests reads.
const maxGrantBytes = 16 << 10

var toolPattern = regexp.MustCompile(`^[a-z0-9_*]{1,64}$`)

// checkToolPatterns checks the `tools` of a key or a toolset.
func checkToolPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if !toolPattern.MatchString(pattern) {
			return fmt.Errorf("tools: %.80q is not a tool's name or a pattern such as tasks_*", pattern)
		}
	}
	return nil
}

func (g *Grant) check() error {
	data, err := json.Marshal(g)
	if err != nil || len(data) > maxGrantBytes {
		return errors.New("the key is over the limit of 16 KiB")
	}
	if err := checkToolPatterns(g.Tools); err != nil {
		return err
	}
	if g.PerMinute < 0 {
		return errors.New("per_minute must not be negative")
	}
	if g.Scope != nil && !g.Admin {
		return errors.New("scope limits an admin, so it needs admin: true")
	}
	if err := g.Scope.check(); err != nil {
		return err
	}
	return identity.CheckPersona(g.Persona)
}

// event describes a change to the key with an id. The log does not get the claims, since one may be a
// credential that a contract injects.
func (g *Grant) event(by *identity.Principal, action, id string) Event {
	withoutClaims := *g
	withoutClaims.Claims = nil

	event := newEvent(by, action, id, g.describe())
	event.loggedDetail = withoutClaims.describe()
	return event
}

// describe ends in the whole grant, because a revoked key leaves nothing else to say what it could do.
func (g *Grant) describe() string {
	whole, _ := json.Marshal(g) // It has passed check, or was decoded from JSON.
	return fmt.Sprintf("user: %s, tenant: %s, roles: %v, write: %t, admin: %t, grant: %s",
		g.User, g.Tenant, g.Roles, g.Write, g.Admin, whole)
}

// HasExpired is false for a grant that has no end.
func (g *Grant) HasExpired() bool {
	return !g.ExpiresAt.IsZero() && !time.Now().Before(g.ExpiresAt)
}

// NewKey is a key that has just been made. Its token is not stored, so this is the one time that
// anyone can learn it.
type NewKey struct {
	Key   Key
	Token string
}

// CreateKey makes a key for a grant.
func (c *Catalog) CreateKey(ctx context.Context, by *identity.Principal, grant Grant) (*NewKey, error) {
	if err := grant.check(); err != nil {
		return nil, refusal.New(refusal.InvalidKey, "%v", err)
	}
	if grant.HasExpired() {
		return nil, AlreadyExpired(grant.ExpiresAt)
	}

	return retryFor(ctx, func() (*NewKey, error) {
		id, token := identity.NewKeyToken()
		key := Key{
			ID:        id,
			Grant:     grant,
			CreatedAt: time.Now().UTC(),
			CreatedBy: by.Name(),
		}

		var tx transaction
		create(&tx, bearerKey(id), storedKey{Key: key, Hash: identity.Hash(token)})
		if err := c.commit(ctx, &tx, grant.event(by, "key.create", id)); err != nil {
			return nil, err
		}
		return &NewKey{Key: key, Token: token}, nil
	})
}

// AlreadyExpired is the refusal of a key that could never be used.
func AlreadyExpired(expiresAt time.Time) error {
	return refusal.New(refusal.InvalidKey, "expires_at must be in the future, and %s is past; it is now %s",
		expiresAt.UTC().Format(time.RFC3339), time.Now().UTC().Format(time.RFC3339)).About("expires")
}

// RevokeKey deletes a key, which stops the very next request that carries it.
func (c *Catalog) RevokeKey(ctx context.Context, by *identity.Principal, id string) error {
	// What is not an id may be a token, so the refusal does not quote it.
	if !identity.ValidKeyID(id) {
		return refusal.New(refusal.NotFound, "there is no such key: give its id, not its token")
	}
	return c.remove(ctx, bearerKey(id), func(it store.Item) Event {
		key, err := store.Decode[storedKey](it)
		if err != nil {
			return newEvent(by, "key.revoke", id, "")
		}
		return key.event(by, "key.revoke", id)
	})
}

// Keys lists the keys.
func (c *Catalog) Keys(ctx context.Context, w Window) (Page[Key], error) {
	keys := store.Range{Partition: keyPartition, After: w.After}
	return readPage(ctx, c, keys, w, func(it store.Item) (*Key, error) {
		stored, err := store.Decode[storedKey](it)
		if err != nil || !w.finds(stored.ID, stored.User, stored.Tenant) {
			return nil, err
		}
		return &stored.Key, nil
	})
}

// Authenticate returns the principal of a proof. Its error is identity.ErrUnauthenticated, or a
// failure of the store.
func (c *Catalog) Authenticate(ctx context.Context, proof identity.Proof) (*identity.Principal, error) {
	principal, _, err := c.authenticateAndGet(ctx, proof)
	return principal, err
}

// authenticateAndGet checks a proof and reads items, in one request to the store.
func (c *Catalog) authenticateAndGet(
	ctx context.Context,
	proof identity.Proof,
	keys ...store.Key,
) (*identity.Principal, itemSet, error) {
	if proof.Verified != nil {
		items, err := c.table.Get(ctx, keys...)
		return proof.Verified, items, err
	}

	id, isKey := identity.KeyID(proof.KeyToken)
	if !isKey {
		return nil, nil, identity.ErrUnauthenticated
	}
	items, err := c.table.Get(ctx, append(keys, bearerKey(id))...)
	if err != nil {
		return nil, nil, err
	}
	principal, err := c.principalOfKey(itemSet(items).at(bearerKey(id)), proof.KeyToken)
	return principal, items, err
}

// principalOfKey checks a token against a key's item.
func (c *Catalog) principalOfKey(it store.Item, token string) (*identity.Principal, error) {
	key, err := c.decodeValidKey(it)
	if err != nil {
		return nil, err
	}
	if !identity.Matches(token, key.Hash) {
		return nil, identity.ErrUnauthenticated
	}
	return key.principal(it.Sort), nil
}

// KeyHolder returns the principal of a key whose token was checked earlier, as at the start of a session.
// Its errors are those of Authenticate.
func (c *Catalog) KeyHolder(ctx context.Context, id string) (*identity.Principal, error) {
	it, err := c.get(ctx, bearerKey(id))
	if err != nil {
		return nil, err
	}
	key, err := c.decodeValidKey(it)
	if err != nil {
		return nil, err
	}
	return key.principal(id), nil
}

// decodeValidKey gives identity.ErrUnauthenticated for a key that is revoked or has expired.
func (c *Catalog) decodeValidKey(it store.Item) (*storedKey, error) {
	if !it.Exists() {
		return nil, identity.ErrUnauthenticated
	}
	key, err := c.decoders.keys.decode(it)
	if err != nil {
		return nil, err
	}
	if key.HasExpired() {
		return nil, identity.ErrUnauthenticated
	}
	return key, nil
}

func (g *Grant) principal(keyID string) *identity.Principal {
	return &identity.Principal{
		User:      g.User,
		Tenant:    g.Tenant,
		Roles:     g.Roles,
		Claims:    g.Claims,
		Write:     g.Write,
		Admin:     g.Admin,
		Approver:  g.Approver,
		Scope:     (*identity.Scope)(g.Scope),
		Tools:     g.Tools,
		PerMinute: g.PerMinute,
		KeyID:     keyID,
	}
}
