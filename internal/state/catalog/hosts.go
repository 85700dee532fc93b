package catalog

import (
	"context"
	"fmt"
	"slices"

	"toolgate/internal/base/address"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Host is the stored entry of an upstream that an admin has allowed.
type Host struct {
	Host string `json:"host"`
	// Private lets it resolve to a private or loopback address.
	Private bool `json:"private"`
	// HTTP lets it be reached without TLS.
	HTTP bool `json:"http"`
}

// decodeHost gives nil for a host that is not allowed.
func decodeHost(it store.Item) (*Host, error) {
	host, err := decodeIfExists[Host](it)
	if host != nil && host.Host != it.Sort {
		return nil, store.Damaged(it, "it names another host")
	}
	return host, err
}

// AllowHost adds a host to the allowlist, or changes its entry.
func (c *Catalog) AllowHost(ctx context.Context, by *identity.Principal, host Host) (*Host, error) {
	name, err := contract.NormalHost(host.Host)
	if err != nil {
		return nil, refusal.New(refusal.InvalidHost, "%v", err).About("host")
	}
	host.Host = name

	// An address that no entry could open is refused now, and not at the first call.
	if addr, ok := address.Literal(name); ok {
		dial := address.MayDial(addr, true)
		if !dial.Allowed() {
			return nil, refusal.New(refusal.InvalidHost, "%s is %s", name, dial.Reason()).About("host")
		}
	}

	return retryFor(ctx, func() (*Host, error) {
		it, err := c.get(ctx, hostKey(name))
		if err != nil {
			return nil, err
		}
		// To replace a damaged entry could erase a restriction that a later release has put there.
		old, err := decodeHost(it)
		if err != nil {
			return nil, fmt.Errorf("%w; remove the host, and then allow it again", err)
		}
		if old != nil && *old == host {
			return old, nil
		}

		var tx transaction
		put(&tx, it, host)
		detail := fmt.Sprintf("private: %t, http: %t", host.Private, host.HTTP)
		return &host, c.commit(ctx, &tx, newEvent(by, "host.allow", name, detail))
	})
}

// RemoveHost takes a host off the allowlist, which stops the very next call to it.
func (c *Catalog) RemoveHost(ctx context.Context, by *identity.Principal, host string) error {
	name, err := contract.NormalHost(host)
	if err != nil {
		return refusal.New(refusal.InvalidHost, "%v", err)
	}
	return c.remove(ctx, hostKey(name), func(store.Item) Event {
		return newEvent(by, "host.remove", name, "")
	})
}

// Hosts lists the allowed hosts.
func (c *Catalog) Hosts(ctx context.Context, w Window) (Page[Host], error) {
	hosts := store.Range{Partition: hostPartition, After: w.After}
	return readPage(ctx, c, hosts, w, func(it store.Item) (*Host, error) {
		if !w.finds(it.Sort) {
			return nil, nil
		}
		return decodeHost(it)
	})
}

// hostKeys returns the keys of the endpoints' hosts, each once.
func hostKeys(endpoints []contract.Endpoint) []store.Key {
	var keys []store.Key
	for _, endpoint := range endpoints {
		key := hostKey(endpoint.Host)
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// decodeAllowlist returns the part of the allowlist that is among the items.
func (c *Catalog) decodeAllowlist(items itemSet) (contract.Allowlist, error) {
	allowlist := contract.Allowlist{}
	for _, it := range items {
		if it.Partition != hostPartition || !it.Exists() {
			continue
		}
		host, err := c.decoders.hosts.decode(it)
		if err != nil {
			return nil, err
		}
		allowlist[it.Sort] = contract.HostRights{Private: host.Private, HTTP: host.HTTP}
	}
	return allowlist, nil
}

// Allowlist returns the part of the allowlist that concerns an endpoint.
func (c *Catalog) Allowlist(ctx context.Context, endpoint contract.Endpoint) (contract.Allowlist, error) {
	items, err := c.table.Get(ctx, hostKey(endpoint.Host))
	if err != nil {
		return nil, err
	}
	return c.decodeAllowlist(items)
}

// requireHosts refuses endpoints that are not allowed, and makes tx depend on their staying allowed.
func (c *Catalog) requireHosts(ctx context.Context, tx *transaction, endpoints []contract.Endpoint) error {
	refusals, items, err := c.checkHosts(ctx, endpoints)
	if err != nil {
		return err
	}
	if len(refusals) > 0 {
		return refusals[0]
	}
	for _, it := range items {
		tx.requireUnchanged(it)
	}
	return nil
}

// checkHosts returns a refusal for each endpoint that is not allowed, and the items on which that rests.
func (c *Catalog) checkHosts(
	ctx context.Context,
	endpoints []contract.Endpoint,
) ([]*refusal.Error, []store.Item, error) {
	items, err := c.table.Get(ctx, hostKeys(endpoints)...)
	if err != nil {
		return nil, nil, err
	}
	allowlist, err := c.decodeAllowlist(items)
	if err != nil {
		return nil, nil, err
	}

	var refusals []*refusal.Error
	for _, endpoint := range slices.Compact(slices.Clone(endpoints)) {
		call := allowlist.MayCall(endpoint)
		if !call.Allowed() {
			refusals = append(refusals, refusal.New(refusal.HostNotAllowed,
				"%s; allow it with `%s`", call.Reason(), allowCommand(endpoint)))
		}
	}
	return refusals, items, nil
}

// allowCommand returns the command that would allow an endpoint.
func allowCommand(endpoint contract.Endpoint) string {
	command := "toolgate hosts allow " + endpoint.Host
	if isKnownPrivate(endpoint.Host) {
		command += " --private"
	}
	if endpoint.HTTP {
		command += " --http"
	}
	return command
}

// isKnownPrivate reports whether a host's name alone shows that it has no public address.
func isKnownPrivate(host string) bool {
	if addr, ok := address.Literal(host); ok {
		return !address.MayDial(addr, false).Allowed()
	}
	return address.IsLoopback(host)
}
