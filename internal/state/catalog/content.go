package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// A version's content is its service document. It is stored as one item for each operation, so that
// a call reads only its own, and an outline that lists them.

// outline lists the ids of a document's operations, in the document's order.
type outline struct {
	Operations []string `json:"operations"`
}

// storedContract is one operation, with all that a call or a list needs of its version.
type storedContract struct {
	contract.Contract
	// Only is whether the version has no other operation.
	Only bool `json:"only,omitzero"`
}

// decodeOutline returns the ids of at least one operation.
func decodeOutline(it store.Item) ([]string, error) {
	stored, err := store.DecodeRequired[outline](it)
	if err != nil {
		return nil, err
	}
	if len(stored.Operations) == 0 {
		return nil, store.Damaged(it, "it lists no operation")
	}
	return stored.Operations, nil
}

func outlineOf(doc *contract.Document) outline {
	var ids []string
	for _, op := range doc.Operations {
		ids = append(ids, op.ID)
	}
	return outline{Operations: ids}
}

// putContent needs no condition: the same digest always stands for the same items.
func (c *Catalog) putContent(ctx context.Context, digest string, doc *contract.Document) error {
	outlineItem, err := store.NewItem(outlineKey(digest), outlineOf(doc))
	if err != nil {
		return err
	}
	items := []store.Item{outlineItem}
	for i, op := range doc.Operations {
		stored := storedContract{Contract: *doc.Contract(i), Only: len(doc.Operations) == 1}
		it, err := store.NewItem(contractKey(digest, op.ID), stored)
		if err != nil {
			return err
		}
		items = append(items, it)
	}
	return c.table.Put(ctx, items...)
}

// repairContent stores a version's content again if it is damaged. The document has the version's digest,
// so it is the very content that was approved.
func (c *Catalog) repairContent(ctx context.Context, by *identity.Principal, v *Version, doc *contract.Document) error {
	_, err := c.readContent(ctx, v)
	if !errors.Is(err, store.ErrDamaged) {
		return err
	}
	if err := c.putContent(ctx, v.Digest, doc); err != nil {
		return err
	}
	// If it is still damaged, the fault lies in the version's own item.
	if _, err := c.readContent(ctx, v); err != nil {
		return err
	}

	// The new revision makes each list look again for the contracts that it has left out.
	return c.commitChange(ctx, &serviceChange{service: v.Service, event: v.event(by, "version.repair")})
}

// Document puts a version's content together again.
func (c *Catalog) Document(ctx context.Context, v *Version) (*contract.Document, error) {
	read, err := c.readContent(ctx, v)
	if err != nil {
		return nil, err
	}
	return read.document()
}

func (c *content) document() (*contract.Document, error) {
	doc := &contract.Document{}
	for _, id := range c.ids {
		stored, err := c.contract(id)
		if err != nil {
			return nil, err
		}
		doc.Service = stored.Service
		doc.Operations = append(doc.Operations, stored.Operation)
	}
	return doc, nil
}

func (c *content) contract(operation string) (*storedContract, error) {
	return c.target(operation).decodeContract(c.items[operation])
}

// findOperation returns the target for an operation that an admin has named. The name may be "" if
// the version has only one operation.
func (c *content) findOperation(operation string) (*Target, error) {
	switch {
	case operation == "" && len(c.ids) == 1:
		return c.target(c.ids[0]), nil
	case operation == "":
		return nil, refusal.New(refusal.OperationRequired,
			"%s has %d operations; name one of %.500s", c.version.Ref, len(c.ids), fmt.Sprint(c.ids)).About("operation")
	case !slices.Contains(c.ids, operation):
		return nil, refusal.New(refusal.NotFound,
			"%s has no operation %.80q; it has %.500s", c.version.Ref, operation, fmt.Sprint(c.ids)).About("operation")
	default:
		return c.target(operation), nil
	}
}

// eachContract visits each live tool with its contract, in no fixed order. It logs and passes over
// damaged contracts.
func (c *Catalog) eachContract(ctx context.Context, tools []*Tool, visit func(*Tool, *storedContract)) error {
	return c.eachContractItem(ctx, tools, func(tool *Tool, it store.Item) {
		stored, err := tool.decodeLiveContract(it, tool.version)
		if err != nil {
			c.logDamage(err)
			return
		}
		visit(tool, stored)
	})
}

// contractBatch is how many contracts eachContractItem holds in memory at once.
const contractBatch = 100

// eachContractItem visits each tool with its contract's item, unchecked and in no fixed order.
func (c *Catalog) eachContractItem(ctx context.Context, tools []*Tool, visit func(*Tool, store.Item)) error {
	for batch := range slices.Chunk(tools, contractBatch) {
		// Several names can map to one operation, and a request must not repeat a key.
		var keys []store.Key
		toolsAt := map[store.Key][]*Tool{}
		for _, tool := range batch {
			key := tool.contractKey()
			if toolsAt[key] == nil {
				keys = append(keys, key)
			}
			toolsAt[key] = append(toolsAt[key], tool)
		}

		items, err := c.table.Get(ctx, keys...)
		if err != nil {
			return err
		}
		for _, it := range items {
			for _, tool := range toolsAt[it.Key] {
				visit(tool, it)
			}
		}
	}
	return nil
}
