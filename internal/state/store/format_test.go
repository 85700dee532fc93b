package store_test

import (
	"errors"
	"strings"
	"testing"

	"toolgate/internal/state/store"
)

type pet struct {
	Name  string `json:"name"`
	Owner struct {
		Name string `json:"name"`
	} `json:"owner"`
}

func TestDecodeUnderstandsAnItemWhollyOrNotAtAll(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		format int
		data   string
		// damage is a part of the error, or "" if the item is good.
		damage string
	}{
		{name: "the first format", format: store.FirstFormat, data: `{"name":"hush"}`},
		{name: "the latest format", format: store.LatestFormat, data: `{"name":"hush"}`},
		{name: "a later format", format: store.LatestFormat + 1, data: `{"name":"hush"}`, damage: "reads up to"},
		{name: "no format", format: 0, data: `{"name":"hush"}`, damage: "it has format 0"},
		{name: "an unknown member", format: 1, data: `{"name":"hush","rule":"hush"}`, damage: `"/rule"`},
		{name: "an unknown member within", format: 1, data: `{"owner":{"age":1}}`, damage: `"/owner/age"`},
		{name: "a member in another case", format: 1, data: `{"Name":"hush"}`, damage: `"/Name"`},
		{name: "a repeated member", format: 1, data: `{"name":"a","name":"hush"}`, damage: "not the expected JSON"},
		{name: "a wrong type", format: 1, data: `{"name":["hush"]}`, damage: "not the expected JSON"},
		{name: "null", format: 1, data: `null`, damage: "not the expected JSON"},
		{name: "cut short", format: 1, data: `{"name":"hush`, damage: "not the expected JSON"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got, err := store.Decode[pet](store.Item{
				Key:    store.Key{Partition: "pet", Sort: "rex"},
				Format: test.format,
				Data:   []byte(test.data),
			})

			if test.damage == "" {
				if err != nil || got.Name != "hush" {
					t.Fatalf("got %+v, %v", got, err)
				}
				return
			}
			if got != nil || !errors.Is(err, store.ErrDamaged) {
				t.Fatalf("got %+v, %v; want damage", got, err)
			}
			if !strings.Contains(err.Error(), "pet/rex") || !strings.Contains(err.Error(), test.damage) {
				t.Errorf("%q does not name the item and say %q", err, test.damage)
			}
			if strings.Contains(err.Error(), "hush") {
				t.Errorf("%q quotes a value", err)
			}
		})
	}
}

// needsFormat is a value that says which format it needs.
type needsFormat int

func (n needsFormat) StoreFormat() int {
	return int(n)
}

// tooNew has its method on the pointer, and is stored by value.
type tooNew struct{}

func (*tooNew) StoreFormat() int {
	return store.LatestFormat + 1
}

func TestAnItemIsWrittenInTheOldestFormatThatHoldsIt(t *testing.T) {
	t.Parallel()
	key := store.Key{Partition: "p", Sort: "s"}

	plain, err := store.NewItem(key, pet{})
	if err != nil || plain.Format != 1 {
		t.Errorf("a plain value got format %d, %v", plain.Format, err)
	}
	latest, err := store.NewItem(key, needsFormat(store.LatestFormat))
	if err != nil || latest.Format != store.LatestFormat {
		t.Errorf("a value that needs the latest format got %d, %v", latest.Format, err)
	}
	for _, format := range []needsFormat{0, store.LatestFormat + 1} {
		if _, err := store.NewItem(key, format); err == nil {
			t.Errorf("an item of format %d was written, and could not be read back", format)
		}
	}
	if it, err := store.NewItem(key, tooNew{}); err == nil {
		t.Errorf("a method on the pointer was passed over, and the item got format %d", it.Format)
	}
}
