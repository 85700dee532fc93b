package diff

import "toolgate/internal/contract"

// Documents lists what changes between two versions of a service: first in what the operations
// share, then in each old operation, then what is new.
func Documents(old, next *contract.Document) []Change {
	changes := compareServices(&old.Service, &next.Service)

	oldByID := contractsByID(old)
	nextByID := contractsByID(next)
	for _, op := range old.Operations {
		successor := nextByID[successorID(&op, next)]
		changes = append(changes, Contracts(oldByID[op.ID], successor)...)
	}
	for _, op := range next.Operations {
		changes = append(changes, additions(oldByID[op.ID], nextByID[op.ID])...)
	}
	return changes
}

// compareServices lists the changes in what all operations share. The service's injections are left
// to Contracts, as they concern the callers of each tool.
func compareServices(old, next *contract.Service) []Change {
	var list changeList

	for _, endpoint := range without(next.Endpoints(), old.Endpoints()) {
		if endpoint.HTTP {
			list.add(Widens, "the host %s is new, or newly without TLS", endpoint.Host)
		} else {
			list.add(Widens, "the host %s is new", endpoint.Host)
		}
	}

	if old.Name != next.Name {
		list.add(Changes, "the service %s becomes %s", old.Name, next.Name)
	}
	if old.BaseURL != next.BaseURL {
		list.add(Changes, "base_url becomes %s", next.BaseURL)
	}
	if !sameJSON(old.Auth, next.Auth) {
		list.add(Widens, "the upstream credential changes")
	}
	if old.Title != next.Title || old.Owner != next.Owner {
		list.add(Changes, "the title or owner changes")
	}
	return list.changes
}

func contractsByID(doc *contract.Document) map[string]*contract.Contract {
	contracts := make(map[string]*contract.Contract, len(doc.Operations))
	for i, op := range doc.Operations {
		contracts[op.ID] = doc.Contract(i)
	}
	return contracts
}

// successorID returns the id of the operation that an old operation's tool would move to. As in an
// activation, an operation that names the tool comes before the one that has the same id.
func successorID(old *contract.Operation, next *contract.Document) string {
	if old.Tool == "" {
		return old.ID
	}
	for i := range next.Operations {
		if next.Operations[i].Tool == old.Tool {
			return next.Operations[i].ID
		}
	}
	return old.ID
}

// additions lists an operation that is new, in which case old is nil, or that has a new tool name.
func additions(old, next *contract.Contract) []Change {
	op := &next.Operation
	list := changeList{operation: op.ID}

	effect := "read"
	if next.Effect() == contract.Write {
		effect = "write"
	}

	switch {
	case old == nil:
		list.add(Widens, "a new %s: %s %s", effect, op.Method, op.Path)
	case op.Tool != "" && op.Tool != old.Operation.Tool:
		list.add(Widens, "a new tool for this %s: %s", effect, op.Tool)
	}
	return list.changes
}
