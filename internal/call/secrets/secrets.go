// Package secrets looks up the values of secrets by name. A service file holds only the name.
package secrets

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Source gives secrets' values. Its errors never hold one.
type Source interface {
	// Get fails with a *MissingError if it is certain that there is no such secret.
	Get(ctx context.Context, name string) (string, error)
	// Forget makes the next Get read the secret anew.
	Forget(name string)
}

// Read returns a secret as it is to be sent: without the line end that a value brings with it when it is stored
// from a file.
func Read(ctx context.Context, source Source, name string) (string, error) {
	value, err := source.Get(ctx, name)
	return withoutLineEnd(value), err
}

// withoutLineEnd also drops the blank lines after it. A space before it may be part of a password.
func withoutLineEnd(value string) string {
	textEnd := len(strings.TrimRight(value, " \t\r\n"))
	if i := strings.IndexAny(value[textEnd:], "\r\n"); i >= 0 {
		return value[:textEnd+i]
	}
	return value
}

// MissingError is a secret that nobody has stored.
type MissingError struct {
	Name string
	// From is where it was looked for.
	From string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("the secret %s is not in %s", e.Name, e.From)
}

// IsMissing reports whether an error is a *MissingError.
func IsMissing(err error) bool {
	_, ok := errors.AsType[*MissingError](err)
	return ok
}

// Static is a fixed set of secrets, for local use.
type Static map[string]string

// Get implements Source.
func (s Static) Get(_ context.Context, name string) (string, error) {
	value := s[name]
	if value == "" {
		return "", &MissingError{Name: name, From: "TOOLGATE_SECRETS"}
	}
	return value, nil
}

// Forget implements Source. There is nothing to read anew.
func (Static) Forget(string) {}

// Chain gives each secret from the first source that has it. A source that fails ends the search, so
// that an outage never changes which value is sent.
type Chain []Source

// Get implements Source.
func (c Chain) Get(ctx context.Context, name string) (string, error) {
	var places []string
	for _, source := range c {
		value, err := source.Get(ctx, name)
		missing, isMissing := errors.AsType[*MissingError](err)
		if !isMissing {
			return value, err
		}
		places = append(places, missing.From)
	}
	return "", &MissingError{Name: name, From: strings.Join(places, " or ")}
}

// Forget implements Source.
func (c Chain) Forget(name string) {
	for _, source := range c {
		source.Forget(name)
	}
}
