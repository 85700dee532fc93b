package catalog

import (
	"context"
	"errors"

	"toolgate/internal/base/identity"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Resolution is all that one call needs of the catalog, as it stood after the call arrived.
type Resolution struct {
	Caller *identity.Caller
	// Target is nil if the name is not mapped.
	Target *Target
	// Contract is nil if the tool is not live, and Absence then says why.
	Contract *contract.Compiled
	Absence  string
	// Hosts holds the allowlist's entry, or nil, for each of the target's hosts.
	Hosts map[string]*Host
}

// Resolve authenticates a caller and finds a tool. When warm it makes one request to the store: it
// guesses the version and hosts from the previous call, and reads again if the tool has moved.
func (c *Catalog) Resolve(ctx context.Context, cred Credential, name string) (*Resolution, error) {
	if !contract.ValidToolName(name) {
		caller, err := c.Authenticate(ctx, cred)
		return &Resolution{Caller: caller, Absence: "no tool can have this name"}, err
	}
	guess, _ := c.targets.Get(name)
	for range maxAttempts {
		keys := []store.Key{toolKey(name)}
		res := &Resolution{}
		if guess != nil {
			res.Contract = c.compiled.get(contractKey(guess.Digest, guess.Operation))
			keys = append(append(keys, versionKey(guess.Ref)), targetKeys(guess, res.Contract)...)
		}
		caller, items, err := c.getAs(ctx, cred, keys...)
		if err != nil {
			return nil, err
		}
		res.Caller = caller
		m, err := decodeMapping(items[0])
		switch {
		case err != nil:
		case m == nil || m.State != mapped:
			c.targets.Remove(name)
			return &Resolution{Caller: caller, Absence: "the name is not mapped"}, nil
		case guess == nil || !guess.same(&m.Target):
			guess = &m.Target
			c.targets.Add(name, guess)
			continue
		default:
			res.Target = guess
			err = c.completeIfLive(res, items[1], items[2:])
		}
		if err != nil { // as in a list, a damaged tool is no tool
			c.logDamage(err)
			res.Contract, res.Absence = nil, err.Error()
		}
		return res, nil
	}
	return nil, errors.New("the tool kept moving while it was read")
}

// targetKeys lists the target's hosts, then its contract unless that is at hand.
func targetKeys(t *Target, compiled *contract.Compiled) []store.Key {
	keys := hostKeys(t.Endpoints)
	if compiled == nil {
		keys = append(keys, contractKey(t.Digest, t.Operation))
	}
	return keys
}

func (c *Catalog) completeIfLive(res *Resolution, versionItem store.Item, items []store.Item) error {
	v, err := decodeIfExists[Version](versionItem)
	if err != nil {
		return err
	}
	if !res.Target.liveUnder(v) {
		res.Contract, res.Absence = nil, "its version is not published"
		return nil
	}
	return c.complete(res, items)
}

// complete fills a resolution from the items of targetKeys.
func (c *Catalog) complete(res *Resolution, items []store.Item) (err error) {
	if res.Contract == nil {
		last := len(items) - 1
		if res.Contract, err = c.compiled.add(items[last]); err != nil {
			return err
		}
		items = items[:last]
	}
	res.Hosts, err = decodeHosts(items)
	return err
}

// ResolveOperation finds an operation of a version in any status, for an admin's trial. It leaves
// Caller unset.
func (c *Catalog) ResolveOperation(ctx context.Context, ref Ref, operation string) (*Resolution, error) {
	v, err := c.Version(ctx, ref)
	if err != nil {
		return nil, err
	}
	key, err := c.findOperation(ctx, v, operation)
	if err != nil {
		return nil, err
	}
	items, err := c.table.Get(ctx, append(hostKeys(v.Endpoints), key)...)
	if err != nil {
		return nil, err
	}
	res := &Resolution{}
	if err := c.complete(res, items); err != nil {
		return nil, err
	}
	res.Target = new(v.target(res.Contract.Operation.ID))
	return res, nil
}
