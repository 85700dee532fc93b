package contract

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
)

// Some clients show the model only a result's structured content. So the gateway adds members of its
// own to that, and the schema that it publishes must accept them, as clients validate by it.
//
// The gateway has checked each result against result.schema itself by then. The published schema may
// therefore say less than the author's, but it must never refuse what the author's accepted.

// The gateway's own members of a structured result.
const (
	NextPageMember = "toolgate_next_page"
	HeadersMember  = "toolgate_headers"
)

// ReservedMembers lists the names that an upstream cannot use at the root of a structured result.
var ReservedMembers = []string{NextPageMember, HeadersMember}

// PublishesHeaders reports whether a structured result can have HeadersMember. It is for result.headers,
// and for the Location of something new, which a plain read does not make, and which result.fields keeps back.
func (c *Contract) PublishesHeaders() bool {
	if len(c.Operation.Result.Headers) > 0 {
		return true
	}
	if c.Service.IsMCP() {
		return false
	}
	mayCreate := c.Effect() == Write || DefaultEffect(c.Operation.Method) == Write
	return mayCreate && c.Operation.Result.Fields == nil
}

// ownMembers returns the schema of each member that the gateway can add to this tool's results.
func (c *Contract) ownMembers() *jsontree.Value {
	own := jsontree.NewObject()
	if c.Operation.Result.Page != nil {
		own.Add(NextPageMember, describedAs(jsontree.NewStrings("object", "null"),
			"There are more results unless this is null. To get them, call again with these arguments changed."))
	}
	if c.PublishesHeaders() {
		own.Add(HeadersMember, describedAs(jsontree.NewString("object"),
			"Headers of the service's reply, such as the Location of what was created."))
	}
	return own
}

func describedAs(types *jsontree.Value, description string) *jsontree.Value {
	return jsontree.NewObject().Add("type", types).Add("description", jsontree.NewString(description))
}

// OutputSchema returns what is published of result.schema, or nil if there is none.
func (c *Contract) OutputSchema() (jsontext.Value, error) {
	own := c.ownMembers()
	if c.Operation.Result.Schema == nil || len(own.Keys) == 0 {
		return c.Operation.Result.Schema, nil
	}

	root, err := jsontree.Parse(c.Operation.Result.Schema)
	if err != nil {
		return nil, err
	}

	published := jsontree.NewObject()
	if HasPlainReferences(root) {
		published = newWidener(root, own.Keys).widenRoot()
	}
	published.Set("type", jsontree.NewString("object"))
	for name, member := range own.Members() {
		setWithin(published, "properties", name, member)
	}

	required := published.Get("required").Strings()
	if own.Get(NextPageMember) != nil && !slices.Contains(required, NextPageMember) {
		published.Set("required", jsontree.NewStrings(append(required, NextPageMember)...))
	}
	return published.Append(nil), nil
}

// setWithin sets a member of the object at a node's keyword. That object may be shared, so it is copied.
func setWithin(node *jsontree.Value, keyword, name string, member *jsontree.Value) {
	object := jsontree.NewObject()
	if node.Get(keyword) != nil {
		object = node.Get(keyword).Copy()
	}
	node.Set(keyword, object.Set(name, member))
}
