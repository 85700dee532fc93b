package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/state/store"
)

// Every change to a tool or to a version's status rewrites the revision, and adds an entry to the journal in the
// same commit. Whoever knows the tools at one revision can so learn them at a later one, without reading them all.
//
// An older release rewrites the revision but adds no entry. That leaves a gap, which every reader notices, because
// each entry names the revision before it and the one after it.

// journalLength is how many entries are kept. A new one takes the place of the oldest.
const journalLength = 256

// revision stands for the whole set of tools at one moment.
type revision struct {
	item store.Item
	journalPosition
}

// journalPosition is the content of the revision's item. An older release leaves it empty.
type journalPosition struct {
	// Run names a series of changes that has no gap.
	Run string `json:"run,omitzero"`
	// Number counts the run's entries.
	Number int `json:"number,omitzero"`
}

// next starts a new run if there is none.
func (p journalPosition) next() journalPosition {
	if p.Run == "" {
		return journalPosition{Run: rand.Text(), Number: 1}
	}
	return journalPosition{Run: p.Run, Number: p.Number + 1}
}

// decodeRevision takes a damaged item for a gap.
func decodeRevision(it store.Item) revision {
	position, err := store.Decode[journalPosition](it)
	if err != nil || position.Number < 0 {
		return revision{item: it}
	}
	return revision{item: it, journalPosition: *position}
}

func (c *Catalog) readRevision(ctx context.Context) (revision, error) {
	it, err := c.get(ctx, revisionKey)
	return decodeRevision(it), err
}

// journalEntry is the stored account of one commit.
type journalEntry struct {
	// Before and After are the Rev of the revision's item.
	Before  string `json:"before"`
	After   string `json:"after"`
	Service string `json:"service"`
	// Items holds the tools and versions that the commit wrote, and the version that it mapped a tool to.
	Items []itemCopy `json:"items"`
}

// itemCopy is an item within another. One that was deleted has only its key.
type itemCopy struct {
	Partition string         `json:"partition"`
	Sort      string         `json:"sort"`
	Rev       string         `json:"rev,omitzero"`
	Format    int            `json:"format,omitzero"`
	Data      jsontext.Value `json:"data,omitzero"`
}

func copyOf(it store.Item) itemCopy {
	return itemCopy{Partition: it.Partition, Sort: it.Sort, Rev: it.Rev, Format: it.Format, Data: it.Data}
}

func (c itemCopy) item() store.Item {
	key := store.Key{Partition: c.Partition, Sort: c.Sort}
	return store.Item{Key: key, Rev: c.Rev, Format: c.Format, Data: c.Data}
}

// history is the entries between two revisions, oldest first.
type history struct {
	entries []*journalEntry
	// isWhole is false if there is a gap, or the journal no longer reaches back so far. There are no entries then.
	isWhole bool
}

func (c *Catalog) readHistory(ctx context.Context, from, to revision) (history, error) {
	if from.item.Rev == to.item.Rev {
		return history{isWhole: true}, nil
	}
	count := to.Number - from.Number
	if count < 1 || count > journalLength {
		return history{}, nil
	}

	keys := make([]store.Key, count)
	for i := range keys {
		keys[i] = journalKey(from.Number + 1 + i)
	}
	items, err := c.table.Get(ctx, keys...)
	if err != nil {
		return history{}, err
	}

	var entries []*journalEntry
	reached := from.item.Rev
	for _, it := range items {
		entry, _ := store.Decode[journalEntry](it) // A damaged or missing entry gives nil, and so is a gap.
		if entry == nil || entry.Before != reached {
			return history{}, nil
		}
		entries = append(entries, entry)
		reached = entry.After
	}
	if reached != to.item.Rev {
		return history{}, nil
	}
	return history{entries: entries, isWhole: true}, nil
}

// onlyOthersChanged reports whether there were changes, and all were of other services.
func (h history) onlyOthersChanged(service string) bool {
	return len(h.entries) > 0 && !slices.ContainsFunc(h.entries, func(entry *journalEntry) bool {
		return entry.Service == service
	})
}

// serviceChange is a transaction that changes which of a service's tools are live.
type serviceChange struct {
	transaction
	service string
	event   Event
	// mappedTo is the item of the version to which it maps tools, if it does.
	mappedTo store.Item
}

// copies returns what the change's entry must hold.
func (change *serviceChange) copies() []itemCopy {
	var copies []itemCopy
	if change.mappedTo.Exists() {
		copies = append(copies, copyOf(change.mappedTo))
	}
	for _, step := range change.changes {
		switch {
		case step.Partition != toolPartition && step.Partition != versionPartition:
		case step.Put != nil:
			copies = append(copies, copyOf(*step.Put))
		case step.Delete:
			copies = append(copies, copyOf(store.Item{Key: step.Key}))
		}
	}
	return copies
}

// commitAt commits a change if the revision is still the same, and returns the one that it wrote.
func (c *Catalog) commitAt(ctx context.Context, read revision, change *serviceChange) (revision, error) {
	tx := change.clone()
	position := read.next()
	written := revision{item: *put(tx, read.item, position), journalPosition: position}
	overwrite(tx, journalKey(position.Number), journalEntry{
		Before:  read.item.Rev,
		After:   written.item.Rev,
		Service: change.service,
		Items:   change.copies(),
	})
	return written, c.commit(ctx, tx, change.event)
}

// maxSends is how often a change is sent as it is, while others keep taking the next revision first.
const maxSends = 4

// commitSince commits a change, unless its service has had another since a revision. That one condition stands for
// a condition on each of the service's tools and versions. It returns the revision that it wrote.
func (c *Catalog) commitSince(ctx context.Context, since revision, change *serviceChange) (revision, error) {
	for range maxSends {
		written, err := c.commitAt(ctx, since, change)
		if !errors.Is(err, store.ErrConflict) {
			return written, err
		}

		now, err := c.readRevision(ctx)
		if err != nil {
			return revision{}, err
		}
		meanwhile, err := c.readHistory(ctx, since, now)
		if err != nil {
			return revision{}, err
		}
		if !meanwhile.onlyOthersChanged(change.service) {
			break
		}
		since = now
	}
	return revision{}, store.ErrConflict
}

// commitChange is for a change that relies on nothing but its own items.
func (c *Catalog) commitChange(ctx context.Context, change *serviceChange) error {
	return store.RetryUpTo(ctx, maxSends, func() error {
		now, err := c.readRevision(ctx)
		if err != nil {
			return err
		}
		_, err = c.commitAt(ctx, now, change)
		return err
	})
}

// commitStop is commitChange for a change that stops tools, which others must not hold up. If they keep getting
// in its way, it sets no condition on the revision, and leaves a gap in the journal.
func (c *Catalog) commitStop(ctx context.Context, change *serviceChange) error {
	err := c.commitChange(ctx, change)
	if !errors.Is(err, store.ErrConflict) {
		return err
	}
	tx := change.clone()
	overwrite(tx, revisionKey, journalPosition{})
	return c.commit(ctx, tx, change.event)
}
