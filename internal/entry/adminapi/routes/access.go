package routes

import (
	"context"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/state/catalog"
)

// This file holds the routes of hosts, keys and sign-in links.

// deleteAction is an action that removes the thing with a name.
type deleteAction func(ctx context.Context, by *identity.Principal, name string) error

func serveDelete(r *adminapi.Request, remove deleteAction, name string) (adminapi.Reply, error) {
	if err := remove(r.Context(), r.Admin, name); err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wire.Deleted{Deleted: name})
}

func (rt routes) listHosts(r *adminapi.Request) (adminapi.Reply, error) {
	return serveList(r, rt.actions.Hosts, wireHost)
}

func (rt routes) allowHost(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[wire.HostRequest](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	host, err := rt.actions.AllowHost(r.Context(), r.Admin, catalog.Host{
		Host:    r.PathValue("host"),
		Private: body.Private,
		HTTP:    body.HTTP,
	})
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireHost(host))
}

func (rt routes) removeHost(r *adminapi.Request) (adminapi.Reply, error) {
	return serveDelete(r, rt.actions.RemoveHost, r.PathValue("host"))
}

func wireHost(host *catalog.Host) wire.Host {
	return wire.Host(*host)
}

func (rt routes) listKeys(r *adminapi.Request) (adminapi.Reply, error) {
	return serveList(r, rt.actions.Keys, wireKey)
}

// keyRequest is a grant that tells no expiry from one at the zero time. In a grant, that means never.
type keyRequest struct {
	wire.Grant
	ExpiresAt *time.Time `json:"expires_at"`
}

func (rt routes) createKey(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[keyRequest](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	grant := storedGrant(body.Grant)
	if body.ExpiresAt != nil {
		if body.ExpiresAt.IsZero() {
			return adminapi.Reply{}, catalog.AlreadyExpired(*body.ExpiresAt)
		}
		grant.ExpiresAt = *body.ExpiresAt
	}

	made, err := rt.actions.CreateKey(r.Context(), r.Admin, grant)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.Created(wire.NewKey{Key: wireKey(&made.Key), Token: made.Token})
}

func (rt routes) revokeKey(r *adminapi.Request) (adminapi.Reply, error) {
	return serveDelete(r, rt.actions.RevokeKey, r.PathValue("id"))
}

func wireKey(key *catalog.Key) wire.Key {
	return wire.Key{
		ID:        key.ID,
		Grant:     wireGrant(key.Grant),
		CreatedAt: key.CreatedAt,
		CreatedBy: key.CreatedBy,
	}
}

func storedGrant(grant wire.Grant) catalog.Grant {
	return catalog.Grant{
		Persona:   grant.Persona,
		Write:     grant.Write,
		Admin:     grant.Admin,
		Approver:  grant.Approver,
		Tools:     grant.Tools,
		PerMinute: grant.PerMinute,
		ExpiresAt: grant.ExpiresAt,
		Scope:     (*catalog.Scope)(grant.Scope),
	}
}

func wireGrant(grant catalog.Grant) wire.Grant {
	return wire.Grant{
		Persona:   grant.Persona,
		Write:     grant.Write,
		Admin:     grant.Admin,
		Approver:  grant.Approver,
		Tools:     grant.Tools,
		PerMinute: grant.PerMinute,
		ExpiresAt: grant.ExpiresAt,
		Scope:     (*wire.Scope)(grant.Scope),
	}
}

func (rt routes) createConsoleLink(r *adminapi.Request) (adminapi.Reply, error) {
	// A member such as "scope" must not seem to have narrowed the link.
	if _, err := decodeBody[struct{}](r); err != nil {
		return adminapi.Reply{}, err
	}
	link, err := rt.actions.ConsoleLink(r.Context(), r.Admin)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.Created(wire.ConsoleLink(link))
}
