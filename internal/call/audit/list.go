package audit

import (
	"context"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

// maxScanned bounds the records that one page may read, as filters have no index.
const maxScanned = 10_000

// Page is a part of the list of records.
type Page struct {
	Records []*Record
	// Next is the cursor of the following page, or "" at the end. A filter that rarely matches can give
	// a short or empty page that still has a next one.
	Next string
}

// List returns up to limit records that match, newest first. The cursor is the Next of the page before,
// or "" for the first page.
//
// The records lie in 16 partitions, each in order of time, so List merges 16 sorted streams.
func (r *Records) List(ctx context.Context, filter Filter, cursor string, limit int) (Page, error) {
	streams := newStreams(filter.keyRange(cursor), limit)

	var records []*Record
	lastScanned := cursor
	for scanned := 0; ; scanned++ {
		newest, err := r.newestStream(ctx, streams)
		if err != nil {
			return Page{}, err
		}
		if newest == nil {
			return Page{Records: records}, nil
		}
		if len(records) == limit || scanned == maxScanned {
			return Page{Records: records, Next: lastScanned}, nil
		}

		it := newest.take()
		lastScanned = it.Sort
		if hasExpired(it) {
			continue
		}
		record := decodeForList(it)
		if filter.matches(record) {
			records = append(records, record)
		}
	}
}

// decodeForList shows a damaged record as a failed call, so that it neither hides the others nor goes
// unnoticed.
func decodeForList(it store.Item) *Record {
	record, err := store.Decode[Record](it)
	if err != nil {
		return &Record{TraceID: it.Sort, Code: toolerr.Internal, Reason: err.Error()}
	}
	return record
}

// A stream's first batch is twice its fair share of the page and a few more, which is nearly always
// enough without a filter. Each later batch is larger.
const (
	spareItems  = 8
	batchGrowth = 4
	maxBatch    = 500
)

// stream reads one partition, newest first, a batch at a time.
type stream struct {
	// buffered holds what has been read and not yet taken.
	buffered []store.Item
	// unread is the request for the next batch.
	unread store.Range
	ended  bool
}

func newStreams(ids store.Range, pageSize int) []*stream {
	ids.Limit = 2*pageSize/len(hexDigits) + spareItems

	streams := make([]*stream, len(hexDigits))
	for i := range streams {
		ids.Partition = partition(hexDigits[i])
		streams[i] = &stream{unread: ids}
	}
	return streams
}

// fill reads a batch if the buffer is empty. After it, an empty buffer means that the stream is over.
func (s *stream) fill(ctx context.Context, table store.Table) error {
	if len(s.buffered) > 0 || s.ended {
		return nil
	}
	batch, err := table.Query(ctx, s.unread)
	if err != nil {
		return err
	}

	s.buffered = batch
	s.ended = len(batch) < s.unread.Limit
	if !s.ended {
		s.unread.Before = batch[len(batch)-1].Sort
		s.unread.Limit = min(s.unread.Limit*batchGrowth, maxBatch)
	}
	return nil
}

// nextID returns the trace id of the item that take would return.
func (s *stream) nextID() string {
	return s.buffered[0].Sort
}

func (s *stream) take() store.Item {
	it := s.buffered[0]
	s.buffered = s.buffered[1:]
	return it
}

// newestStream returns the stream whose next record is the newest, or nil when all are over.
func (r *Records) newestStream(ctx context.Context, streams []*stream) (*stream, error) {
	var newest *stream
	for _, s := range streams {
		if err := s.fill(ctx, r.Table); err != nil {
			return nil, err
		}
		if len(s.buffered) == 0 {
			continue
		}
		if newest == nil || s.nextID() > newest.nextID() {
			newest = s
		}
	}
	return newest, nil
}
