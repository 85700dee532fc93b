package audit

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"time"

	"toolgate/internal/state/store"
)

// A trace id is 32 hex digits. The first 16 are the time of the call in nanoseconds, so that records
// sort by time. The other 16 are random, and the very last one chooses among 16 partitions, because one
// partition of DynamoDB takes only so many writes a second.
const (
	traceIDBytes = 16
	timeBytes    = 8
	hexDigits    = "0123456789abcdef"
)

// NewTraceID returns the id of a call that arrived at the given time.
func NewTraceID(arrived time.Time) string {
	var id [traceIDBytes]byte
	binary.BigEndian.PutUint64(id[:timeBytes], uint64(arrived.UnixNano()))
	_, _ = rand.Read(id[timeBytes:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// TimeOf returns when the call with a trace id arrived, or the zero time for what is no trace id.
func TimeOf(traceID string) time.Time {
	id, err := hex.DecodeString(traceID)
	if err != nil || len(id) != traceIDBytes {
		return time.Time{}
	}
	return time.Unix(0, int64(binary.BigEndian.Uint64(id))).UTC()
}

// ValidTraceID reports whether an id has the form that NewTraceID gives.
func ValidTraceID(id string) bool {
	onlyHex := strings.Trim(id, hexDigits) == ""
	return onlyHex && len(id) == hex.EncodedLen(traceIDBytes)
}

func partition(lastDigit byte) string {
	return "call#" + string(lastDigit)
}

func recordKey(traceID string) store.Key {
	lastDigit := traceID[len(traceID)-1]
	return store.Key{Partition: partition(lastDigit), Sort: traceID}
}
