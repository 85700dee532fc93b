package signing

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"toolgate/internal/call/secrets"
)

// Store is a place that holds the encoded keys.
type Store interface {
	// Read fails with a *secrets.MissingError if none are stored.
	Read(ctx context.Context) (string, error)
	// Write replaces all that is stored, or nothing.
	Write(ctx context.Context, text string) error
}

// ErrExists is a store that Create has left alone.
var ErrExists = errors.New("there are signing keys already")

// Load returns the stored keys.
func Load(ctx context.Context, store Store) (*Keys, error) {
	text, err := store.Read(ctx)
	if err != nil {
		return nil, explain(err)
	}
	return Decode(text)
}

// explain says how to make keys that are missing.
func explain(err error) error {
	if secrets.IsMissing(err) {
		return fmt.Errorf("there are no signing keys, which `toolgate signing-keys create` makes: %w", err)
	}
	return err
}

// Create stores new keys, unless anything is stored already.
func Create(ctx context.Context, store Store) (*Keys, error) {
	_, err := store.Read(ctx)
	if err == nil {
		return nil, ErrExists
	}
	if !secrets.IsMissing(err) {
		return nil, err
	}
	return Replace(ctx, store)
}

// Replace stores new keys in place of any that are there. Nothing that the old ones signed stays valid.
func Replace(ctx context.Context, store Store) (*Keys, error) {
	keys, err := NewKeys()
	if err != nil {
		return nil, err
	}
	return keys, save(ctx, store, keys)
}

// Rotate has the next key sign. See Keys.Rotated.
func Rotate(ctx context.Context, store Store, now time.Time) (*Keys, error) {
	keys, err := Load(ctx, store)
	if err != nil {
		return nil, err
	}
	rotated, err := keys.Rotated(now)
	if err != nil {
		return nil, err
	}
	return rotated, save(ctx, store, rotated)
}

func save(ctx context.Context, store Store, keys *Keys) error {
	text, err := keys.Encode()
	if err != nil {
		return err
	}
	return store.Write(ctx, text)
}

// DataFolder is the Store of `toolgate serve`: a file in the folder at this path.
type DataFolder string

const fileName = "signing-keys.json"

func (f DataFolder) path() string {
	return filepath.Join(string(f), fileName)
}

// Read implements Store.
func (f DataFolder) Read(ctx context.Context) (string, error) {
	text, err := secrets.Folder(f).Get(ctx, fileName)
	if secrets.IsMissing(err) {
		return "", &secrets.MissingError{Name: fileName, From: string(f)}
	}
	return text, err
}

// Write implements Store. Only its owner can read the file, and a running server never sees half of it.
func (f DataFolder) Write(_ context.Context, text string) error {
	unfinished, err := os.CreateTemp(string(f), fileName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(unfinished.Name())

	_, err = unfinished.WriteString(text)
	if err := errors.Join(err, unfinished.Sync(), unfinished.Close()); err != nil {
		return err
	}
	return os.Rename(unfinished.Name(), f.path())
}
