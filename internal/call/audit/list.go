package audit

import (
	"context"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

const (
	// These two bound the records that one page may read, as filters have no index.
	maxScanned      = 10_000
	maxScannedBytes = 64 << 20
	// maxPageBytes ends a page of large records early, so that it fits a Lambda reply.
	maxPageBytes = 2 << 20
)

// Page is a part of the list of records.
type Page struct {
	Records []*Record
	// Inconclusive holds the trace ids of the records that may match too. They match the rest of the filter,
	// and the subject that it asks for may have been in a part of theirs that was cut.
	Inconclusive []string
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
	search := newSubjectSearch(filter.Subject)

	var page Page
	pageBytes := 0
	scannedBytes := 0
	lastScanned := cursor
	for scanned := 0; ; scanned++ {
		newest, err := r.newestStream(ctx, streams)
		if err != nil {
			return Page{}, err
		}
		if newest == nil {
			return page, nil
		}

		isFull := len(page.Records) == limit || pageBytes >= maxPageBytes
		hasReadEnough := scanned == maxScanned || scannedBytes >= maxScannedBytes
		if isFull || hasReadEnough {
			page.Next = lastScanned
			return page, nil
		}

		it := newest.take()
		lastScanned = it.Sort
		scannedBytes += len(it.Data)
		if it.HasExpired() {
			continue
		}
		record := decodeForList(it)
		if !filter.matches(record) {
			continue
		}

		switch search.in(record) {
		case present:
			page.Records = append(page.Records, record)
			pageBytes += len(it.Data)
		case inconclusive:
			page.Inconclusive = append(page.Inconclusive, record.TraceID)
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
// enough without a filter. Each later batch is larger, unless the records are large.
const (
	spareItems    = 8
	maxFirstBatch = 64
	batchGrowth   = 4
	maxBatch      = 500
	maxBatchBytes = 1 << 20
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
	ids.Limit = min(2*pageSize/len(hexDigits)+spareItems, maxFirstBatch)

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
		s.unread.Limit = nextBatchSize(batch)
	}
	return nil
}

// nextBatchSize takes a full batch as a sample of what follows it.
func nextBatchSize(batch []store.Item) int {
	bytes := 1 // This keeps a batch of empty items from dividing by zero.
	for _, it := range batch {
		bytes += len(it.Data)
	}
	fitting := len(batch) * maxBatchBytes / bytes
	return min(len(batch)*batchGrowth, maxBatch, fitting)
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
