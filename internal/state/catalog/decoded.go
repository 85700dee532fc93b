package catalog

import (
	"bytes"

	lru "github.com/hashicorp/golang-lru/v2"

	"toolgate/internal/state/store"
)

const (
	maxDecodedItems = 1024
	// maxDecodedBytes is the size of the largest item that is kept.
	maxDecodedBytes = 2 << 10
)

// decoder saves decoding an item again that has been read before. It grants nothing: each request still reads the item,
// and a value is used again only for the very same bytes. The values are shared, and must not be changed.
type decoder[T any] struct {
	decodeAnew func(store.Item) (*T, error)
	last       *lru.Cache[store.Key, decodedItem[T]]
}

type decodedItem[T any] struct {
	item  store.Item
	value *T
}

func newDecoder[T any](decode func(store.Item) (*T, error)) decoder[T] {
	last, _ := lru.New[store.Key, decodedItem[T]](maxDecodedItems) // It fails only for a size below 1.
	return decoder[T]{decodeAnew: decode, last: last}
}

func (d decoder[T]) decode(it store.Item) (*T, error) {
	if last, ok := d.last.Get(it.Key); ok && isSame(last.item, it) {
		return last.value, nil
	}
	value, err := d.decodeAnew(it)
	if value != nil && err == nil && len(it.Data) <= maxDecodedBytes {
		d.last.Add(it.Key, decodedItem[T]{item: it, value: value})
	}
	return value, err
}

// isSame does not go by Rev alone, which an edit in the table may leave as it was.
func isSame(a, b store.Item) bool {
	return a.Rev == b.Rev && a.Format == b.Format && a.Unknown == b.Unknown && bytes.Equal(a.Data, b.Data)
}

// decoders has one for each kind of item that every call reads.
type decoders struct {
	keys     decoder[storedKey]
	toolsets decoder[Toolset]
	tools    decoder[mapping]
	versions decoder[Version]
	hosts    decoder[Host]
}

func newDecoders() decoders {
	return decoders{
		keys:     newDecoder(store.Decode[storedKey]),
		toolsets: newDecoder(decodeToolset),
		tools:    newDecoder(decodeMapping),
		versions: newDecoder(decodeVersion),
		hosts:    newDecoder(decodeHost),
	}
}
