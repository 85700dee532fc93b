package bolt

import (
	"errors"
	"os"

	"go.etcd.io/bbolt"
)

// bbolt reuses free pages but never gives them back, and each transaction writes the list of them all. So a file
// that is nearly empty is replaced by a copy. Writes wait for that, which is why only few items are ever copied.
const (
	minFreeBytesToShrink = 8 << 20
	maxUsedBytesToShrink = 64 << 20
)

// shrink replaces the file if at least three quarters of it are free. Nothing may write to the table meanwhile.
func (r *Renewing) shrink() error {
	r.renewing.Lock()
	defer r.renewing.Unlock()

	old := r.current.Load()
	usage, err := old.usage()
	if err != nil {
		return err
	}
	if usage.free < max(minFreeBytesToShrink, 3*usage.used) || usage.used > maxUsedBytesToShrink {
		return nil
	}

	table, err := old.moveToCopy()
	if err != nil {
		return err
	}
	r.current.Store(table)
	return old.Close()
}

// usage is how many of a file's bytes are in use, and how many are free.
type usage struct {
	used int64
	free int64
}

// usage tells the free bytes from the length of their list, and so may miss 2 MiB of them.
func (t *Table) usage() (usage, error) {
	const bytesPerListedPage = 8
	t.writeMu.Lock()
	defer t.writeMu.Unlock()

	var found usage
	err := t.transact(true, func(tx *bbolt.Tx, _ *bbolt.Bucket) error {
		listPages, err := t.checkFreeList(tx)
		if err != nil {
			return err
		}
		pageSize := int64(t.db.Info().PageSize)
		freePages := int64(listPages-1) * pageSize / bytesPerListedPage
		found.free = freePages * pageSize
		found.used = tx.Size() - found.free
		return nil
	})
	return found, err
}

// moveToCopy returns a table with the same items and no free pages, whose file has taken the place of this one's.
func (t *Table) moveToCopy() (*Table, error) {
	unfinished := t.path + unfinishedSuffix
	if err := os.RemoveAll(unfinished); err != nil {
		return nil, err
	}
	copied, err := openFile(unfinished, ProcessKill)
	if err != nil {
		return nil, err
	}

	err = t.view(func(from *bbolt.Bucket) error {
		return copied.update(func(to *bbolt.Bucket) error {
			to.FillPercent = denseFill
			return from.ForEach(to.Put)
		})
	})
	if err == nil {
		err = copied.db.Sync()
	}
	if err == nil {
		err = os.Rename(unfinished, t.path)
	}
	if err != nil {
		return nil, errors.Join(err, copied.Close(), os.RemoveAll(unfinished))
	}
	copied.path = t.path
	return copied, nil
}
