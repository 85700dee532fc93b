package catalog

import (
	"slices"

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

	// checksum is that of the contract's item, or "" for a tool that an older release has mapped. It is
	// not stored with the other fields: verify.go says why.
	checksum string
}

// contractID names a contract together with what it must hold. What was checked under one checksum must
// not be used again under another.
type contractID struct {
	digest    string
	operation string
	checksum  string
}

func (t *Target) contractID() contractID {
	return contractID{digest: t.Digest, operation: t.Operation, checksum: t.checksum}
}

func (t *Target) contractKey() store.Key {
	return contractKey(t.Digest, t.Operation)
}

// sameAs reports whether two targets are the same operation. One may lack the other's checksum.
func (t *Target) sameAs(other *Target) bool {
	return t.Ref == other.Ref &&
		t.Digest == other.Digest &&
		t.Operation == other.Operation &&
		slices.Equal(t.Endpoints, other.Endpoints)
}

// isPublishedUnder reports whether the target's content may run, given its version. The version is nil if
// it is absent.
func (t *Target) isPublishedUnder(v *Version) bool {
	return v != nil && v.Status == Published && v.Digest == t.Digest
}

// mapping is the stored item of a tool's name. It outlives an unmapping, so that no other service can
// take over a name that assistants have come to trust.
type mapping struct {
	Target
	State mappingState `json:"state"`
	// Disabled keeps the name off, in every state, until an admin enables it.
	Disabled bool `json:"disabled,omitzero"`

	// rev is that of the item from which it was read.
	rev string
}

type mappingState string

const (
	// mapped is a name that assistants see while its version is published.
	mapped mappingState = "mapped"
	// unmapped is a name that an admin has taken away.
	unmapped mappingState = "unmapped"
	// dropped is a name that an activation has taken away. A rollback maps it again.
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
	if !m.isWellFormed() {
		return nil, store.Damaged(it, "it names no operation, or has a state that this release does not know")
	}
	m.checksum = checksumIn(it)
	m.rev = it.Rev
	return m, nil
}

func (m *mapping) isWellFormed() bool {
	hasHosts := len(m.Endpoints) > 0 && len(m.Endpoints) <= maxEndpoints && m.Endpoints[0].Host != ""
	knownState := m.State == mapped || m.State == unmapped || m.State == dropped
	return m.Service != "" && hasHosts && knownState
}

// putMapping replaces a name's item, which is given as it was read.
func putMapping(tx *transaction, read store.Item, m mapping) {
	next := put(tx, read, m)
	if m.State == mapped && m.checksum != "" {
		next.Rev += checksumMark + m.checksum
	}
}

// nameTaken explains why a name cannot be mapped. Its holder is nil if the name's item is damaged.
func nameTaken(name string, holder *mapping) *refusal.Error {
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

func notMappable(c *contract.Contract) *refusal.Error {
	return refusal.New(refusal.SchemaNotObject,
		"the input_schema of %s must have type: object at its root", c.Operation.ID)
}
