package bolt

import (
	"bytes"
	"context"
	"time"

	"go.etcd.io/bbolt"
)

// sweepBatch keeps each of a sweep's transactions short, so that calls do not wait for it.
const sweepBatch = 2000

// Sweep removes the items that expired before now, as DynamoDB's time to live does.
func (t *Table) Sweep(ctx context.Context, now time.Time) error {
	expired := func(value []byte) bool { at := expiry(value); return at != 0 && at <= now.Unix() }
	for from := []byte{}; from != nil && ctx.Err() == nil; {
		var keys [][]byte
		err := inBucket(t.db.View, func(b *bbolt.Bucket) error {
			cursor := b.Cursor()
			k, v := cursor.Seek(from)
			for n := 0; k != nil && n < sweepBatch; n++ {
				if expired(v) {
					keys = append(keys, bytes.Clone(k))
				}
				k, v = cursor.Next()
			}
			from = bytes.Clone(k)
			return nil
		})
		if err == nil && len(keys) > 0 {
			err = inBucket(t.db.Update, func(b *bbolt.Bucket) error { return deleteAll(b, keys) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func deleteAll(b *bbolt.Bucket, keys [][]byte) error {
	for _, key := range keys {
		if err := b.Delete(key); err != nil {
			return err
		}
	}
	return nil
}
