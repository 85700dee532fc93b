package audit

import (
	"context"
	"strconv"
	"time"

	"toolgate/internal/state/store"
)

// Take counts a call against a caller's quota for the clock minute of now. It returns 0 if the call
// may go on, and otherwise the seconds until the next minute.
func (l *Log) Take(ctx context.Context, caller string, perMinute int, now time.Time) (wait int64, err error) {
	minute := now.Unix() / 60
	key := store.Key{Partition: "quota#" + caller, Sort: strconv.FormatInt(minute, 10)}
	taken, err := l.Table.Take(ctx, key, perMinute, now.Add(time.Hour).Unix())
	if taken || err != nil {
		return 0, err
	}
	return (minute+1)*60 - now.Unix(), nil
}
