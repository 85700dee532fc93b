package catalog

import (
	"context"
	"fmt"
	"slices"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Target is the operation that a tool maps to. Only a published version can be mapped, and its
// content is frozen, so the digest and hosts here never go stale.
type Target struct {
	Ref
	Operation string              `json:"operation"`
	Digest    string              `json:"digest"`
	Endpoints []contract.Endpoint `json:"hosts"`
}

func (v *Version) target(operation string) Target {
	return Target{Ref: v.Ref, Operation: operation, Digest: v.Digest, Endpoints: v.Endpoints}
}

// same compares by content: the digest covers the service, the version and the hosts.
func (t *Target) same(other *Target) bool {
	return t.Digest == other.Digest && t.Operation == other.Operation
}

// liveUnder reports whether a version, nil if absent, makes the target callable.
func (t *Target) liveUnder(v *Version) bool {
	return v != nil && v.Status == Published && v.Digest == t.Digest
}

// mapping is a tool's item. It outlives an unmapping, so that the name stays its service's.
type mapping struct {
	Target
	State mappingState `json:"state"`
}

type mappingState string

const (
	mapped   mappingState = "mapped"
	unmapped mappingState = "unmapped"
	// dropped is unmapped by an activation, and is mapped again by activating the version it had.
	dropped mappingState = "dropped"
)

// decodeMapping gives nil for a name that was never used.
func decodeMapping(it store.Item) (*mapping, error) {
	m, err := decodeIfExists[mapping](it)
	if m != nil && (m.Service == "" || m.State == "" || len(m.Endpoints) == 0 || len(m.Endpoints) > 2 || m.Endpoints[0].Host == "") {
		return nil, fmt.Errorf("%w tool/%s: it names no operation", store.ErrDamaged, it.Sort)
	}
	return m, err
}

// Tool is a mapped name, as an admin sees it.
type Tool struct {
	Name string `json:"name"`
	Target
	// Live is whether its version is published.
	Live bool `json:"live"`
	// Damaged is set if its item cannot be read. Unmapping clears it away.
	Damaged bool `json:"damaged,omitzero"`
}

func toolOf(it store.Item) (*Tool, error) {
	m, err := decodeMapping(it)
	switch {
	case err != nil:
		return &Tool{Name: it.Sort, Damaged: true}, nil //nolint:nilerr // shown, so that it can be unmapped
	case m == nil || m.State != mapped:
		return nil, nil
	}
	return &Tool{Name: it.Sort, Target: m.Target}, nil
}

// Tools lists the mapped names.
func (c *Catalog) Tools(ctx context.Context, w Window) (Page[Tool], error) {
	page, err := list(ctx, c, store.Range{Partition: toolPartition, After: w.After}, w.Limit, toolOf)
	if err != nil {
		return page, err
	}
	_, err = c.markLive(ctx, page.Items)
	return page, err
}

// Tool returns one mapped name.
func (c *Catalog) Tool(ctx context.Context, name string) (*Tool, error) {
	tool, _, err := c.readTool(ctx, name)
	if err != nil {
		return nil, err
	}
	_, err = c.markLive(ctx, []*Tool{tool})
	return tool, err
}

func (c *Catalog) readTool(ctx context.Context, name string) (*Tool, store.Item, error) {
	var it store.Item
	if contract.ValidToolName(name) {
		var err error
		if it, err = c.get(ctx, toolKey(name)); err != nil {
			return nil, it, err
		}
	}
	tool, err := toolOf(it)
	if tool == nil {
		err = refuse(CodeNotFound, "there is no tool %.80q", name)
	}
	return tool, it, err
}

// markLive sets each tool's Live, and returns the versions that it read for that.
func (c *Catalog) markLive(ctx context.Context, tools []*Tool) (map[store.Key]*Version, error) {
	versions := map[store.Key]*Version{}
	var keys []store.Key
	for _, tool := range tools {
		key := versionKey(tool.Ref)
		if _, seen := versions[key]; !seen {
			versions[key], keys = nil, append(keys, key)
		}
	}
	items, err := c.table.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		if versions[it.Key], err = decodeIfExists[Version](it); err != nil {
			c.logDamage(err)
		}
	}
	for _, tool := range tools {
		tool.Live = tool.liveUnder(versions[versionKey(tool.Ref)])
	}
	return versions, nil
}

// MapTool gives a name to an operation of a published version. The operation may be "" if the
// version has only one.
func (c *Catalog) MapTool(ctx context.Context, actor, name string, ref Ref, operation string) (*Tool, error) {
	if !contract.ValidToolName(name) {
		return nil, refuse(CodeInvalidName, "%.80q is not a tool name: use at most 64 of a-z, 0-9 and _, starting with a letter", name)
	}
	if ref.Service == "" || ref.Version == "" {
		return nil, refuse(CodeInvalidVersion, "service and version are both required")
	}
	tool := &Tool{Name: name, Live: true}
	_, err := c.changeVersion(ctx, ref, func(v *Version, versionItem store.Item) error {
		if err := v.requirePublished(); err != nil {
			return err
		}
		stored, err := c.findContract(ctx, v, operation)
		if err != nil {
			return err
		}
		if err := requireMappable(&stored.Contract); err != nil {
			return err
		}
		it, err := c.get(ctx, toolKey(name))
		if err != nil {
			return err
		}
		if old, err := decodeMapping(it); err != nil || old != nil && (old.State == mapped || old.Service != ref.Service) {
			return nameTaken(name, old)
		}
		tool.Target = v.target(stored.Operation.ID)
		var tx transaction
		put(&tx, it, mapping{tool.Target, mapped})
		tx.unchanged(versionItem)
		tx.forceRevision()
		return c.commit(ctx, &tx, Event{Actor: actor, Action: "tool.map", Target: name, Detail: ref.String() + " " + tool.Operation})
	})
	return tool, err
}

func (v *Version) requirePublished() error {
	if v.Status != Published {
		return refuse(CodeVersionNotPublished, "%s is not published (status: %s); publish it first", v.Ref, v.Status)
	}
	return nil
}

func requireMappable(c *contract.Contract) error {
	if !c.Mappable() {
		return refuse(CodeSchemaNotObject, "the input_schema of %s must have type: object at its root", c.Operation.ID)
	}
	return nil
}

// nameTaken explains why a name cannot be mapped; its mapping is nil if damaged.
func nameTaken(name string, m *mapping) error {
	switch {
	case m == nil:
		return refuse(CodeNameTaken, "the tool %s is damaged; unmap it first", name)
	case m.State == mapped:
		return refuse(CodeNameTaken, "the name %s is mapped to %s; choose another", name, m.Ref)
	}
	return refuse(CodeNameTaken, "the name %s stays with the service %s; choose another", name, m.Service)
}

func (c *Catalog) findContract(ctx context.Context, v *Version, operation string) (*storedContract, error) {
	key, err := c.findOperation(ctx, v, operation)
	if err != nil {
		return nil, err
	}
	it, err := c.get(ctx, key)
	if err != nil {
		return nil, err
	}
	return decodeContract(it)
}

// findOperation returns the key of an operation's contract; "" stands for a version's only one.
func (c *Catalog) findOperation(ctx context.Context, v *Version, operation string) (store.Key, error) {
	ids, err := c.operationIDs(ctx, v)
	switch {
	case err != nil:
		return store.Key{}, err
	case operation == "" && len(ids) == 1:
		operation = ids[0]
	case operation == "":
		return store.Key{}, refuse(CodeOperationRequired, "%s has %d operations; name one of %.500s", v.Ref, len(ids), fmt.Sprint(ids))
	case !slices.Contains(ids, operation):
		return store.Key{}, refuse(CodeNotFound, "%s has no operation %.80q; it has %.500s", v.Ref, operation, fmt.Sprint(ids))
	}
	return contractKey(v.Digest, operation), nil
}

// UnmapTool stops a tool. Its name stays its service's.
func (c *Catalog) UnmapTool(ctx context.Context, actor, name string) error {
	_, err := retry(ctx, func() (*Tool, error) {
		tool, it, err := c.readTool(ctx, name)
		if err != nil {
			return nil, err
		}
		var tx transaction
		if tool.Damaged {
			tx.delete(it)
		} else {
			put(&tx, it, mapping{tool.Target, unmapped})
		}
		tx.forceRevision()
		return tool, c.commit(ctx, &tx, Event{Actor: actor, Action: "tool.unmap", Target: name})
	})
	return err
}
