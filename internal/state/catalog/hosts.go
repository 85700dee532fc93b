package catalog

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"

	"toolgate/internal/base/address"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Host is an upstream that an admin has allowed.
type Host struct {
	Host string `json:"host"`
	// Private lets it resolve to a private or loopback address.
	Private bool `json:"private"`
	// HTTP lets it be reached without TLS.
	HTTP bool `json:"http"`
}

// Refusal says why an endpoint may not be called, or "" if it may. The entry is nil for a host
// that is not on the list.
func (h *Host) Refusal(e contract.Endpoint) string {
	switch {
	case h == nil:
		return fmt.Sprintf("the host %s is not allowed", e.Host)
	case e.HTTP && !h.HTTP:
		return fmt.Sprintf("the host %s is not allowed without TLS", e.Host)
	}
	return ""
}

// literalAddress returns the address of a host that is written as one.
func literalAddress(host string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr((&url.URL{Host: host}).Hostname())
	return addr, err == nil
}

// AllowHost adds a host to the list, or changes its entry.
func (c *Catalog) AllowHost(ctx context.Context, actor string, h Host) (_ *Host, err error) {
	if h.Host, err = contract.NormalHost(h.Host); err != nil {
		return nil, refuse(CodeInvalidHost, "%v", err)
	}
	if addr, ok := literalAddress(h.Host); ok && !address.MayDial(addr, true).Allowed() {
		return nil, refuse(CodeInvalidHost, "%s is %s", h.Host, address.MayDial(addr, true).Reason())
	}
	return retry(ctx, func() (*Host, error) {
		it, err := c.get(ctx, hostKey(h.Host))
		if err != nil {
			return nil, err
		}
		if old, _ := decodeIfExists[Host](it); old != nil && *old == h { // a damaged entry is replaced
			return old, nil
		}
		var tx transaction
		put(&tx, it, h)
		detail := fmt.Sprintf("private: %t, http: %t", h.Private, h.HTTP)
		return &h, c.commit(ctx, &tx, Event{Actor: actor, Action: "host.allow", Target: h.Host, Detail: detail})
	})
}

// RemoveHost takes a host off the list, which stops the very next call to it.
func (c *Catalog) RemoveHost(ctx context.Context, actor, entry string) error {
	host, err := contract.NormalHost(entry)
	if err != nil {
		return refuse(CodeInvalidHost, "%v", err)
	}
	return c.remove(ctx, hostKey(host), Event{Actor: actor, Action: "host.remove", Target: host})
}

// remove deletes an item on which nothing else depends.
func (c *Catalog) remove(ctx context.Context, key store.Key, e Event) error {
	_, err := retry(ctx, func() (store.Item, error) {
		it, err := c.get(ctx, key)
		if err != nil {
			return it, err
		}
		if !it.Exists() {
			return it, refuse(CodeNotFound, "there is no %s %s", key.Partition, key.Sort)
		}
		var tx transaction
		tx.delete(it)
		return it, c.commit(ctx, &tx, e)
	})
	return err
}

// Hosts lists the allowed hosts.
func (c *Catalog) Hosts(ctx context.Context, w Window) (Page[Host], error) {
	return list(ctx, c, store.Range{Partition: hostPartition, After: w.After}, w.Limit, store.Decode[Host])
}

// hostKeys returns the endpoints' keys, each once.
func hostKeys(endpoints []contract.Endpoint) []store.Key {
	var keys []store.Key
	for i, e := range endpoints {
		if i == 0 || e.Host != endpoints[0].Host {
			keys = append(keys, hostKey(e.Host))
		}
	}
	return keys
}

// decodeHosts returns the entries that exist, by host.
func decodeHosts(items []store.Item) (map[string]*Host, error) {
	hosts := make(map[string]*Host, len(items))
	for _, it := range items {
		host, err := decodeIfExists[Host](it)
		if err != nil {
			return nil, err
		}
		hosts[it.Sort] = host
	}
	return hosts, nil
}

// allowCommand is the command that would allow an endpoint.
func allowCommand(e contract.Endpoint) string {
	command := "toolgate hosts allow " + e.Host
	addr, literal := literalAddress(e.Host)
	if literal && !address.MayDial(addr, false).Allowed() || (&url.URL{Host: e.Host}).Hostname() == "localhost" {
		command += " --private"
	}
	if e.HTTP {
		command += " --http"
	}
	return command
}
