package console

import (
	"slices"
	"strconv"
	"time"

	"toolgate/internal/base/moment"
	"toolgate/internal/entry/assistants"
	"toolgate/internal/state/catalog"
)

type keysView struct {
	Form  *form
	Keys  []*catalog.Key
	Pager pager
}

// LimitsTools tells a list that is empty, which allows no tool, from none, which allows all.
func (keysView) LimitsTools(key *catalog.Key) bool {
	return key.Tools != nil
}

func (c *console) showKeys(r *request) error {
	query, err := r.readList(largeItems, "q")
	if err != nil {
		return err
	}
	keys, err := c.Actions.Keys(r.Context(), r.admin, query.Window)
	if err != nil {
		return err
	}
	return render(r, page{Template: "keys", Title: "Keys", Section: "keys"}, keysView{
		Form:  r.queryForm(),
		Keys:  keys.Items,
		Pager: r.cursorPager(query, len(keys.Items), keys.Next, "key"),
	})
}

// showNewKey takes nothing from the query, or a link could tick "admin" for someone who does not notice.
func (c *console) showNewKey(r *request) error {
	return renderKeyForm(r, &form{})
}

func renderKeyForm(r *request, f *form) error {
	return render(r, page{Template: "keyform", Title: "New key", Section: "keys", Status: f.status()}, f)
}

// newKeyView is the only page that ever holds a key's token.
type newKeyView struct {
	*catalog.NewKey
	Endpoint   string
	Assistants []assistants.Assistant
}

func (c *console) createKey(r *request) error {
	f, err := r.readForm()
	if err != nil {
		return err
	}
	made, err := c.makeKey(r, f)
	if err := f.refuse(err); err != nil {
		return err
	}
	if f.Refusal != nil {
		return renderKeyForm(r, f)
	}
	return render(r, page{Template: "newkey", Title: "Your new key", Section: "keys"}, newKeyView{
		NewKey:     made,
		Endpoint:   c.Actions.GatewayURL(r.Context()) + "/mcp",
		Assistants: assistants.All,
	})
}

func (c *console) makeKey(r *request, f *form) (*catalog.NewKey, error) {
	grant, err := f.grant()
	if err != nil {
		return nil, err
	}
	if err := r.claim(f); err != nil {
		return nil, err
	}
	return c.Actions.CreateKey(r.Context(), r.admin, grant)
}

func (f *form) grant() (catalog.Grant, error) {
	persona, err := f.persona()
	if err != nil {
		return catalog.Grant{}, err
	}
	grant := catalog.Grant{
		Persona:  persona,
		Write:    f.Has("write"),
		Admin:    f.Has("admin"),
		Approver: f.Has("approver"),
		Tools:    f.list("tools"),
		Scope:    f.scope(),
	}
	// No list would allow every tool, which a stray comma must not do.
	if grant.Tools == nil && f.Text("tools") != "" {
		return catalog.Grant{}, invalidField("tools", "name a tool or a pattern, or leave this empty for every tool")
	}

	if text := f.Text("per_minute"); text != "" {
		grant.PerMinute, err = strconv.Atoi(text)
		if err != nil {
			return catalog.Grant{}, invalidField("per_minute", "this must be a whole number")
		}
	}
	if text := f.Text("expires"); text != "" {
		grant.ExpiresAt, err = moment.Expiry.Parse(text, time.Now())
		if err != nil {
			return catalog.Grant{}, invalidField("expires", "this %v", err)
		}
		// In a grant, the zero time would mean never.
		if grant.ExpiresAt.IsZero() {
			return catalog.Grant{}, catalog.AlreadyExpired(grant.ExpiresAt)
		}
	}
	return grant, nil
}

// HasScope reports whether any input of a key's scope is filled in.
func (f *form) HasScope() bool {
	return slices.ContainsFunc([]string{"scope_services", "scope_hosts", "scope_secrets", "read_only"}, f.Has)
}

// scope returns nil unless HasScope.
func (f *form) scope() *catalog.Scope {
	if !f.HasScope() {
		return nil
	}
	return &catalog.Scope{
		Services: f.list("scope_services"),
		Hosts:    f.list("scope_hosts"),
		Secrets:  f.list("scope_secrets"),
		ReadOnly: f.Has("read_only"),
	}
}

func (c *console) revokeKey(r *request) error {
	id := r.PathValue("id")
	if err := c.Actions.RevokeKey(r.Context(), r.admin, id); err != nil {
		return err
	}
	return r.done(r.backToList("keys"), "Revoked the key %s. Its calls and its sessions have stopped.", id)
}
