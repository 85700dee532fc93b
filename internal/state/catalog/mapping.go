package catalog

import (
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Target is the operation that a tool's name is mapped to. Only a published version can be mapped,
// and its content is frozen, so the digest and the hosts here never go stale.
type Target struct {
	Ref
	Operation string              `json:"operation"`
	Digest    string              `json:"digest"`
	Endpoints []contract.Endpoint `json:"hosts"`
}

func (v *Version) target(operation string) *Target {
	return &Target{
		Ref:       v.Ref,
		Operation: operation,
		Digest:    v.Digest,
		Endpoints: v.Endpoints,
	}
}

func (t *Target) contractKey() store.Key {
	return contractKey(t.Digest, t.Operation)
}

// sameAs need not compare the service, the version or the hosts, because the digest covers them.
func (t *Target) sameAs(other *Target) bool {
	return t.Digest == other.Digest && t.Operation == other.Operation
}

// isLiveUnder reports whether the target can be called, given its version. The version is nil if it
// is absent.
func (t *Target) isLiveUnder(v *Version) bool {
	return v != nil && v.Status == Published && v.Digest == t.Digest
}

// mapping is the stored item of a tool's name. It outlives an unmapping, so that no other service can
// take over a name that assistants have come to trust.
type mapping struct {
	Target
	State mappingState `json:"state"`
}

type mappingState string

const (
	// mapped is a name that assistants see while its version is published.
	mapped mappingState = "mapped"
	// unmapped is a name that an admin has taken away.
	unmapped mappingState = "unmapped"
	// dropped is a name whose operation an activated version lacks. Activating the version that it had
	// before maps it again.
	dropped mappingState = "dropped"
)

// isMapped is false for the nil mapping of a name that was never used.
func (m *mapping) isMapped() bool {
	return m != nil && m.State == mapped
}

// maxEndpoints counts a service's base URL and its token URL.
const maxEndpoints = 2

// decodeMapping gives nil for a name that was never used.
func decodeMapping(it store.Item) (*mapping, error) {
	m, err := decodeIfExists[mapping](it)
	if err != nil || m == nil {
		return nil, err
	}

	hasHosts := len(m.Endpoints) > 0 && len(m.Endpoints) <= maxEndpoints && m.Endpoints[0].Host != ""
	if m.Service == "" || m.State == "" || !hasHosts {
		return nil, store.Damaged(it, "it names no operation")
	}
	return m, nil
}

// nameTaken explains why a name cannot be mapped. Its holder is nil if the name's item is damaged.
func nameTaken(name string, holder *mapping) error {
	switch {
	case holder == nil:
		return refusal.New(refusal.NameTaken, "the tool %s is damaged; unmap it first", name)
	case holder.isMapped():
		return refusal.New(refusal.NameTaken, "the name %s is mapped to %s; choose another", name, holder.Ref)
	default:
		return refusal.New(refusal.NameTaken,
			"the name %s stays with the service %s; choose another", name, holder.Service)
	}
}

func requireMappable(c *contract.Contract) error {
	if c.Mappable() {
		return nil
	}
	return refusal.New(refusal.SchemaNotObject,
		"the input_schema of %s must have type: object at its root", c.Operation.ID)
}
