// Package secrets finds upstream credentials by name.
package secrets

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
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
	if s[name] == "" {
		return "", fmt.Errorf("the secret %s is not in TOOLGATE_SECRETS", name)
	}
	return s[name], nil
}

// Forget implements Source.
func (Static) Forget(string) {}

// maxAge is how long a rotated secret can go unnoticed.
const maxAge = 5 * time.Minute

// Manager reads the secrets under one prefix of AWS Secrets Manager, and caches them.
type Manager struct {
	Client *secretsmanager.Client
	Prefix string
	Now    func() time.Time

	cache sync.Map // name to cached
}

type cached struct {
	value  string
	readAt time.Time
}

// Get implements Source.
func (m *Manager) Get(ctx context.Context, name string) (string, error) {
	now := m.Now().Round(0) // the wall clock, which also runs while a Lambda is frozen
	if entry, ok := m.cache.Load(name); ok && now.Sub(entry.(cached).readAt) < maxAge {
		return entry.(cached).value, nil
	}
	out, err := m.Client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: aws.String(m.Prefix + name)})
	if err != nil {
		return "", fmt.Errorf("read the secret %s: %w", m.Prefix+name, err)
	}
	value := aws.ToString(out.SecretString)
	if value == "" {
		return "", fmt.Errorf("the secret %s holds no string", m.Prefix+name)
	}
	m.cache.Store(name, cached{value, now})
	return value, nil
}

// Forget implements Source.
func (m *Manager) Forget(name string) { m.cache.Delete(name) }
