package plan

import (
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Identity is all that decides a plan's request: who asks, which operation of which content, and every argument
// and injected value. Two plans with the same identity ask the upstream for the same thing in the same person's
// name, and so an approval is bound to it.
type Identity struct {
	User      string
	Tenant    string
	Digest    string
	Operation string
	Arguments *jsontree.Value
	Injected  []Injected
}

// Hash is the Identity.Hash of the plan. It is computed on demand, so that a call that needs no approval pays
// nothing for it.
func (p *Plan) Hash() string {
	return Identity{
		User:      p.principal.User,
		Tenant:    p.principal.Tenant,
		Digest:    p.tool.Digest,
		Operation: p.tool.Contract.Operation.ID,
		Arguments: p.arguments,
		Injected:  p.injected,
	}.Hash()
}

// Hash stands for the identity. The order of an object's members does not count. A number's digits do, because
// 19.90 is sent with them all.
func (id Identity) Hash() string {
	injected := jsontree.NewArray()
	for _, inject := range id.Injected {
		place := jsontree.NewStrings(string(inject.In), inject.Name)
		injected.Items = append(injected.Items, place, inject.Value)
	}

	decisive := jsontree.NewObject()
	decisive.Add("user", jsontree.NewString(id.User))
	decisive.Add("tenant", jsontree.NewString(id.Tenant))
	decisive.Add("digest", jsontree.NewString(id.Digest))
	decisive.Add("operation", jsontree.NewString(id.Operation))
	decisive.Add("arguments", id.Arguments)
	decisive.Add("injected", injected)
	return contract.Digest(decisive.Sorted())
}
