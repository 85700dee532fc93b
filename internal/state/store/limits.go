package store

import "fmt"

// DynamoDB's limits. Every back end enforces them, so that what works on a laptop works on AWS.
const (
	MaxItemBytes   = 400 << 10
	MaxCommitItems = 100
	MaxCommitBytes = 4 << 20
	maxKeyBytes    = 1024
)

// CheckKeys refuses keys that DynamoDB would refuse in one request.
func CheckKeys(keys ...Key) error {
	seen := make(map[Key]bool, len(keys))
	for _, key := range keys {
		usable := usableKeyPart(key.Partition) && usableKeyPart(key.Sort)
		if !usable || seen[key] {
			return fmt.Errorf("the key %.100q/%.100q is empty, too long or repeated", key.Partition, key.Sort)
		}
		seen[key] = true
	}
	return nil
}

func usableKeyPart(part string) bool {
	return part != "" && len(part) <= maxKeyBytes
}

// CheckItems refuses items that DynamoDB would refuse.
func CheckItems(items ...Item) error {
	keys := make([]Key, len(items))
	for i, it := range items {
		if it.size() > MaxItemBytes {
			return fmt.Errorf("the item %s/%s is over the limit of 400 KB", it.Partition, it.Sort)
		}
		keys[i] = it.Key
	}
	return CheckKeys(keys...)
}

// CheckCommit refuses a commit that DynamoDB would refuse.
func CheckCommit(changes []Change) error {
	items := make([]Item, len(changes))
	size := 0
	for i, change := range changes {
		items[i] = Item{Key: change.Key}
		if change.Put != nil {
			items[i] = *change.Put
		}
		size += items[i].size()
	}

	if len(changes) == 0 || len(changes) > MaxCommitItems || size > MaxCommitBytes {
		return fmt.Errorf("a commit holds 1 to %d items and at most 4 MB", MaxCommitItems)
	}
	return CheckItems(items...)
}

// itemOverhead covers the attribute names and numbers, which DynamoDB counts too.
const itemOverhead = 64

// size is never less than DynamoDB's own count.
func (it Item) size() int {
	return len(it.Partition) + len(it.Sort) + len(it.Rev) + len(it.Data) + itemOverhead
}
