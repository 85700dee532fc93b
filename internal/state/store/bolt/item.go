package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"syscall"

	"go.etcd.io/bbolt"

	"toolgate/internal/state/store"
)

// A key is the partition, a zero byte and the sort key. A value is the format (1 byte), the expiry
// (8, big-endian), the revision's length (1), the revision and the data.
const headerBytes = 10

func encodeKey(key store.Key) []byte { return []byte(key.Partition + "\x00" + key.Sort) }

func put(b *bbolt.Bucket, it store.Item) error {
	value := make([]byte, 0, headerBytes+len(it.Rev)+len(it.Data))
	value = binary.BigEndian.AppendUint64(append(value, byte(it.Format)), uint64(it.Expires))
	value = append(append(append(value, byte(len(it.Rev))), it.Rev...), it.Data...)
	return b.Put(encodeKey(it.Key), value)
}

func get(b *bbolt.Bucket, key store.Key) store.Item {
	value := b.Get(encodeKey(key))
	if value == nil {
		return store.Item{Key: key}
	}
	return decodeItem(key, value)
}

// decodeItem copies the item out of the file's mapping. One cut short gets format 0, so that it
// reads as damaged.
func decodeItem(key store.Key, value []byte) store.Item {
	if len(value) < headerBytes || len(value) < headerBytes+int(value[9]) || value[9] == 0 {
		return store.Item{Key: key, Rev: "damaged"}
	}
	data := headerBytes + int(value[9])
	return store.Item{Key: key, Format: int(value[0]), Expires: expiry(value), Rev: string(value[headerBytes:data]), Data: bytes.Clone(value[data:])}
}

func expiry(value []byte) int64 {
	if len(value) < headerBytes {
		return 0
	}
	return int64(binary.BigEndian.Uint64(value[1:]))
}

// isSystemError tells a full disk or a missing permission from a damaged file.
func isSystemError(err error) bool {
	_, ok := errors.AsType[syscall.Errno](err)
	return ok
}
