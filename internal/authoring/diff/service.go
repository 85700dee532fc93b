package diff

import (
	"slices"
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// serviceDiff compares what all operations share.
type serviceDiff struct {
	report
	old  *contract.Service
	next *contract.Service
	// written holds the two services as JSON.
	written finding.Pair
	// inherited holds, for each of inheritedFields, what its edit has been found to do to the operations.
	inherited map[string]finding.Effect
}

// inheritedFields are those that a service sets for its operations. They are judged in each operation.
var inheritedFields = []string{"roles", "audit", "inject"}

func newServiceDiff(old, next *contract.Service) *serviceDiff {
	// The version is the label of each side, and no change.
	written := finding.Pair{Old: jsontree.From(old), Next: jsontree.From(next)}
	written.Old.Delete("version")
	written.Next.Delete("version")
	return &serviceDiff{old: old, next: next, written: written, inherited: map[string]finding.Effect{}}
}

// concernsOperations reports whether an operation that is written as before may still have changed.
func (d *serviceDiff) concernsOperations() bool {
	for _, field := range inheritedFields {
		if d.written.Child(field).Differs() {
			return true
		}
	}

	// No argument may use a name under which a credential goes.
	return !slices.Equal(d.old.Auth.Carriers(), d.next.Auth.Carriers())
}

// compare lists the service's own changes. The operations must have been compared first.
func (d *serviceDiff) compare() []Change {
	d.addHosts(d.written, d.old.Endpoints(), d.next)
	d.compareFields(d.written, rules{
		"service":  d.compareNames,
		"title":    d.always(neither),
		"owner":    d.always(neither),
		"base_url": d.compareBaseURLs,
		"protocol": d.always(widens),
		"auth":     d.compareAuths,
		"tls":      d.compareTLS,
		"roles":    d.compareInherited,
		"audit":    d.compareInherited,
		"inject":   d.compareSharedInjects,
	})
	return d.changes("")
}

// addHosts notes each host of a service that is not among those called before.
func (r *report) addHosts(written finding.Pair, before []contract.Endpoint, next *contract.Service) {
	endpoints := next.Endpoints()
	places := []finding.Pair{written.Child("base_url")}
	if oauth2 := next.Auth.Index(contract.AuthOAuth2); oauth2 >= 0 {
		places = append(places, written.Child(next.Auth.Pointer(oauth2).Child("token_url")...))
	}

	for i, endpoint := range endpoints {
		if slices.Contains(before, endpoint) || slices.Contains(endpoints[:i], endpoint) {
			continue
		}
		if endpoint.HTTP {
			r.add(places[i], widens, "the host %s is new, or newly without TLS", endpoint.Host)
		} else {
			r.add(places[i], widens, "the host %s is new", endpoint.Host)
		}
	}
}

func (d *serviceDiff) compareNames(at finding.Pair) {
	if at.Differs() {
		d.add(at, neither, "the service %s becomes %s", d.old.Name, d.next.Name)
	}
}

func (d *serviceDiff) compareBaseURLs(at finding.Pair) {
	differs := strings.TrimRight(d.old.BaseURL, "/") != strings.TrimRight(d.next.BaseURL, "/")
	if d.next.IsMCP() {
		differs = at.Differs() // No path follows, so a slash at the end is sent.
	}
	if differs {
		d.add(at, widens, "base_url becomes %s", d.next.BaseURL)
	}
}

func (d *serviceDiff) compareInherited(at finding.Pair) {
	if at.Differs() {
		d.add(at, d.inherited[at.Name()], "the service's field %s", describeEdit(at))
	}
}

func (d *serviceDiff) compareSharedInjects(at finding.Pair) {
	for _, edit := range injectEdits(at) {
		d.add(edit, d.inherited["inject"], "the service's field %s", describeEdit(edit))
	}
}

// firstService lists what a service that is not live brings, besides its operations.
func firstService(next *contract.Service) []Change {
	var r report
	written := finding.Pair{Next: jsontree.From(next)}
	r.addHosts(written, nil, next)

	for _, field := range written.Members() {
		switch field.Name() {
		case "service", "version", "title", "owner", "base_url":
		case "auth":
			for _, credential := range credentialsIn(field.Next) {
				r.add(field, widens, "the upstream credential is new: %s", finding.Show(credential))
			}
		default:
			r.add(field, widens.If(field.Name() != "audit"), "the service's field %s", describeEdit(field))
		}
	}
	return r.changes("")
}
