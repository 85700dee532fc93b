// Package diff says what changes between two versions of a service. It does no I/O.
package diff

import "toolgate/internal/contract"

// Documents lists what changes between two versions of a service.
func Documents(old, next *contract.Document) []Change {
	d := &changes{}
	for _, e := range without(next.Endpoints(), old.Endpoints()) {
		if e.HTTP {
			d.add(Widens, "the host %s is new, or newly without TLS", e.Host)
		} else {
			d.add(Widens, "the host %s is new", e.Host)
		}
	}
	if old.Name != next.Name {
		d.add(Changes, "the service %s becomes %s", old.Name, next.Name)
	}
	if old.BaseURL != next.BaseURL {
		d.add(Changes, "base_url becomes %s", next.BaseURL)
	}
	if differ(old.Auth, next.Auth) {
		d.add(Widens, "the upstream credential changes")
	}
	if old.Title != next.Title || old.Owner != next.Owner {
		d.add(Changes, "the title or owner changes")
	}
	before, after := byID(old), byID(next)
	for _, op := range old.Operations {
		becomes := after[op.ID]
		if heir := operationOf(next, op.Tool); heir != "" { // as in an activation, a name that is given wins
			becomes = after[heir]
		}
		d.list = append(d.list, Contracts(before[op.ID], becomes)...)
	}
	for _, op := range next.Operations {
		what := "read"
		if d.operation = op.ID; after[op.ID].Effect() == contract.Write {
			what = "write"
		}
		if was := before[op.ID]; was == nil {
			d.add(Widens, "a new %s: %s %s", what, op.Method, op.Path)
		} else if op.Tool != "" && op.Tool != was.Operation.Tool {
			d.add(Widens, "a new tool for this %s: %s", what, op.Tool)
		}
	}
	return d.list
}

func byID(d *contract.Document) map[string]*contract.Contract {
	contracts := make(map[string]*contract.Contract, len(d.Operations))
	for i, op := range d.Operations {
		contracts[op.ID] = d.Contract(i)
	}
	return contracts
}

// operationOf returns the id of the operation that names a tool, or "".
func operationOf(d *contract.Document, tool string) string {
	for i := range d.Operations {
		if tool != "" && d.Operations[i].Tool == tool {
			return d.Operations[i].ID
		}
	}
	return ""
}
