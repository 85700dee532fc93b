package catalog

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// This file checks that stored content is what was approved.
//
// An admin's action reads all of a version's content, and holds it to the version's digest. A call or a
// list reads single contracts, of which the digest says nothing. So mapping a tool notes the checksum of
// its contract, just after the whole was checked. The checksum lies in the Rev of the tool's item, where
// an older release takes it for more random letters. A new member would make that release refuse the item.

// checksumMark stands between the random part of a tool's Rev and its checksum.
const checksumMark = "."

// checksumLength is the number of hex digits in a checksum, which makes 128 bits.
const checksumLength = 32

func checksumOf(contractItem store.Item) string {
	return contract.Digest(contractItem.Data)[:checksumLength]
}

// checksumIn returns the checksum in a tool's item. It is "" if an older release wrote the item.
func checksumIn(toolItem store.Item) string {
	_, checksum, _ := strings.Cut(toolItem.Rev, checksumMark)
	return checksum
}

// content is the contracts of a version, which together have its digest.
type content struct {
	version *Version
	// ids lists the operations in the document's order.
	ids []string
	// items holds each contract's item, by its operation's id.
	items map[string]store.Item
}

// readContent reads all of a version's content. If that is not as it was stored, the error wraps
// store.ErrDamaged.
func (c *Catalog) readContent(ctx context.Context, v *Version) (*content, error) {
	read, err := c.readContentItems(ctx, v)
	if errors.Is(err, store.ErrDamaged) {
		return nil, c.explainDamage(ctx, v, err)
	}
	return read, err
}

func (c *Catalog) readContentItems(ctx context.Context, v *Version) (*content, error) {
	outlineItem, err := c.get(ctx, outlineKey(v.Digest))
	if err != nil {
		return nil, err
	}
	ids, err := decodeOutline(outlineItem)
	if err != nil {
		return nil, err
	}

	keys := make([]store.Key, len(ids))
	for i, id := range ids {
		keys[i] = contractKey(v.Digest, id)
	}
	if len(ids) != v.OperationCount || store.CheckKeys(keys...) != nil {
		return nil, store.Damaged(outlineItem, "it does not list the operations of %s", v.Ref)
	}
	items, err := c.table.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	if err := checkDigest(v, items); err != nil {
		return nil, err
	}

	read := &content{version: v, ids: ids, items: make(map[string]store.Item, len(ids))}
	for i, id := range ids {
		read.items[id] = items[i]
	}

	// All contracts have the same service, so the first shows whether the version's item agrees with it.
	_, err = read.target(ids[0]).decodeContract(items[0])
	return read, err
}

// target returns the target of one of the content's operations, with its checksum.
func (c *content) target(operation string) *Target {
	return &Target{
		Ref:       c.version.Ref,
		Operation: operation,
		Digest:    c.version.Digest,
		Endpoints: c.version.Endpoints,
		checksum:  checksumOf(c.items[operation]),
	}
}

// contractText is a storedContract whose parts are left as they were written. To decode and encode them
// could change them, as it drops an empty list.
type contractText struct {
	Service   jsontext.Value `json:"service"`
	Operation jsontext.Value `json:"operation"`
	Only      bool           `json:"only"`
}

// checkDigest puts the document's JSON together from its contracts, as contract.Document.Encode wrote it.
func checkDigest(v *Version, items []store.Item) error {
	var service []byte
	operations := make([][]byte, len(items))
	for i, it := range items {
		text, err := store.DecodeRequired[contractText](it)
		if err != nil {
			return err
		}
		if i == 0 {
			service = text.Service
		}
		if !bytes.Equal(text.Service, service) || text.Only != (len(items) == 1) {
			return contentChanged(v)
		}
		operations[i] = text.Operation
	}

	document := slices.Concat(
		bytes.TrimSuffix(service, []byte("}")),
		[]byte(`,"operations":[`),
		bytes.Join(operations, []byte(",")),
		[]byte("]}"),
	)
	if contract.Digest(document) != v.Digest {
		return contentChanged(v)
	}
	return nil
}

func contentChanged(v *Version) error {
	return store.Damaged(store.Item{Key: versionKey(v.Ref)},
		"its stored content no longer has its digest; apply its service file again to repair it")
}

// decodeContract reads the target's contract, and checks all that can be checked without the others.
func (t *Target) decodeContract(it store.Item) (*storedContract, error) {
	stored, err := store.DecodeRequired[storedContract](it)
	if err != nil {
		return nil, err
	}

	ref := Ref{Service: stored.Service.Name, Version: stored.Service.Version}
	sameHosts := slices.Equal(stored.Service.Endpoints(), t.Endpoints)
	if ref != t.Ref || stored.Operation.ID != t.Operation || !sameHosts {
		return nil, store.Damaged(it, "it is not the operation %.80s of %.80s, on its hosts", t.Operation, t.Ref)
	}
	if t.checksum != "" && t.checksum != checksumOf(it) {
		return nil, store.Damaged(it, "it has changed since its tool was mapped")
	}
	return stored, nil
}

// decodeLiveContract is decodeContract for a tool of a version. If the tool has no checksum and the
// version has only this operation, the digest serves instead.
func (t *Target) decodeLiveContract(it store.Item, v *Version) (*storedContract, error) {
	if t.checksum == "" && v.OperationCount == 1 {
		if err := checkDigest(v, []store.Item{it}); err != nil {
			return nil, err
		}
	}
	return t.decodeContract(it)
}
