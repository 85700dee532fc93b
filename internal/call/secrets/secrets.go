// Package secrets looks up the values of secrets by name. A service file holds only the name.
package secrets

import (
	"context"
	"fmt"
)

// Source gives secrets' values. Its errors never hold one.
type Source interface {
	Get(ctx context.Context, name string) (string, error)
	// Forget makes the next Get read the secret anew.
	Forget(name string)
}

// Static is a fixed set of secrets, for local use.
type Static map[string]string

// Get implements Source.
func (s Static) Get(_ context.Context, name string) (string, error) {
	value := s[name]
	if value == "" {
		return "", fmt.Errorf("the secret %s is not in TOOLGATE_SECRETS", name)
	}
	return value, nil
}

// Forget implements Source. There is nothing to read anew.
func (Static) Forget(string) {}
