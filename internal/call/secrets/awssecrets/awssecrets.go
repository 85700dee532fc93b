// Package awssecrets reads secrets from AWS Secrets Manager. It is apart from package secrets so that
// a function that reads none does not link the client.
package awssecrets

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
)

// maxAge is how long a rotated secret can go unnoticed.
const maxAge = 5 * time.Minute

// Source implements secrets.Source for the secrets under one prefix, and caches them.
type Source struct {
	Client *secretsmanager.Client
	Prefix string
	Now    func() time.Time

	// cache maps a name, without the prefix, to a cachedSecret.
	cache sync.Map
}

type cachedSecret struct {
	value  string
	readAt time.Time
}

// Get implements secrets.Source.
func (s *Source) Get(ctx context.Context, name string) (string, error) {
	// Round(0) selects the wall clock, which also runs while a Lambda function is frozen.
	now := s.Now().Round(0)
	if entry, ok := s.cache.Load(name); ok {
		cached := entry.(cachedSecret)
		if now.Sub(cached.readAt) < maxAge {
			return cached.value, nil
		}
	}

	id := s.Prefix + name
	secret, err := s.Client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &id})
	if err != nil {
		return "", fmt.Errorf("read the secret %s: %w", id, err)
	}
	value := aws.ToString(secret.SecretString)
	if value == "" {
		return "", fmt.Errorf("the secret %s holds no string", id)
	}

	s.cache.Store(name, cachedSecret{value: value, readAt: now})
	return value, nil
}

// Forget implements secrets.Source.
func (s *Source) Forget(name string) {
	s.cache.Delete(name)
}
