package store

import (
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
)

// A release reads every format from the first to its own latest, and refuses a later one.
//
// An item is written in the oldest format that can hold it. So an older release, after a rollback
// or in the middle of a deployment, still reads all that it understands and fails closed on the rest.
const (
	FirstFormat  = 1
	SecondFormat = 2
	LatestFormat = SecondFormat
)

// ErrDamaged marks an item that was read but cannot be understood.
var ErrDamaged = errors.New("damaged item")

// Formatted is a stored value that may hold something that FirstFormat does not know. A value that
// does not implement it is written in FirstFormat.
type Formatted interface {
	// StoreFormat returns the oldest format that can hold this very value.
	StoreFormat() int
}

// revisionLength is the number of base32 digits in a revision, which makes 80 random bits.
const revisionLength = 16

// NewItem encodes value as the next revision of the item at key.
func NewItem[T any](key Key, value T) (Item, error) {
	format := formatOf(value)
	if !knownFormat(format) {
		return Item{}, fmt.Errorf("this release could not read an item of format %d back", format)
	}

	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return Item{}, err
	}
	return Item{
		Key:    key,
		Rev:    rand.Text()[:revisionLength],
		Format: format,
		Data:   data,
	}, nil
}

// formatOf also finds a StoreFormat method that has a pointer receiver. To miss one would let an older
// release read an item that it does not understand.
func formatOf[T any](value T) int {
	if formatted, ok := any(value).(Formatted); ok {
		return formatted.StoreFormat()
	}
	if formatted, ok := any(&value).(Formatted); ok {
		return formatted.StoreFormat()
	}
	return FirstFormat
}

// Decode reads an item's document. Its error wraps ErrDamaged, and quotes none of the item's values.
//
// An item with a member that T lacks is damaged. The member could be a restriction, and to read the
// rest without it would grant more than was meant.
func Decode[T any](it Item) (*T, error) {
	if !knownFormat(it.Format) {
		return nil, Damaged(it, "it has format %d, and this release reads up to %d", it.Format, LatestFormat)
	}
	if it.Unknown != "" {
		return nil, Damaged(it, "it has the attribute %.80q, which this release does not know", it.Unknown)
	}

	var value *T
	err := json.Unmarshal(it.Data, &value, json.RejectUnknownMembers(true))
	if member, ok := unknownMember(err); ok {
		return nil, Damaged(it, "it has the member %.80q, which this release does not know", member)
	}
	if err != nil || value == nil {
		return nil, Damaged(it, "its data is not the expected JSON")
	}
	return value, nil
}

// DecodeRequired is Decode for an item that is written with another and kept as long. To be missing is damage.
func DecodeRequired[T any](it Item) (*T, error) {
	if !it.Exists() {
		return nil, Damaged(it, "it is missing")
	}
	return Decode[T](it)
}

// Salvage reads what it can of a damaged item, and gives nil if that is nothing. The value must never
// grant anything. It only helps to choose between two refusals.
func Salvage[T any](it Item) *T {
	var value *T
	if err := json.Unmarshal(it.Data, &value); err != nil {
		return nil
	}
	return value
}

// Damaged returns an error that wraps ErrDamaged, names the item and says what is wrong with it.
func Damaged(it Item, format string, args ...any) error {
	return fmt.Errorf("%w %s/%s: %s", ErrDamaged, it.Partition, it.Sort, fmt.Sprintf(format, args...))
}

func knownFormat(format int) bool {
	return FirstFormat <= format && format <= LatestFormat
}

// unknownMember returns the place of the member that err rejects, if that is what err is about.
func unknownMember(err error) (string, bool) {
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok || !errors.Is(err, json.ErrUnknownName) {
		return "", false
	}
	return string(semantic.JSONPointer), true
}
