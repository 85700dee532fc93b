package quota_test

import (
	"strings"
	"testing"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/quota"
	"toolgate/internal/state/store/storetest"
)

func TestEachCallerHasAQuotaForEachClockMinute(t *testing.T) {
	t.Parallel()
	limiter := &quota.Limiter{Table: storetest.Open(t), PerMinute: 1}
	minute := time.Now().Truncate(time.Minute)

	key := &identity.Principal{User: "ada", KeyID: "k1"}
	generousKey := &identity.Principal{User: "ada", KeyID: "k2", PerMinute: 2}
	signedIn := &identity.Principal{User: "ada"}
	namedLikeAKey := &identity.Principal{User: "k1"}

	steps := []struct {
		name      string
		principal *identity.Principal
		second    int
		// refusal is the end of what the model reads, or "" if the call may go on.
		refusal string
	}{
		{name: "the first call", principal: key},
		{name: "one too many", principal: key, second: 15, refusal: "of 1 calls a minute is used up. Wait 45 seconds."},
		{name: "the same user's other key", principal: generousKey},
		{name: "that key's own quota", principal: generousKey},
		{name: "past it", principal: generousKey, second: 58, refusal: "2 calls a minute is used up. Wait 2 seconds."},
		{name: "the same user signed in", principal: signedIn},
		{name: "a user who is named like a key", principal: namedLikeAKey},
		{name: "the next minute", principal: key, second: 60},
	}
	for _, step := range steps {
		failure := limiter.Take(t.Context(), step.principal, minute.Add(time.Duration(step.second)*time.Second))
		if step.refusal == "" {
			if failure != nil {
				t.Errorf("%s: got %v", step.name, failure)
			}
			continue
		}
		isRateLimit := failure != nil && failure.Code == toolerr.RateLimited && failure.Retryable
		if !isRateLimit || !strings.HasSuffix(failure.Message, step.refusal) {
			t.Errorf("%s: got %+v, want %q", step.name, failure, step.refusal)
		}
	}
}

func TestOnlyAQuotaNeedsTheStore(t *testing.T) {
	t.Parallel()
	table := storetest.Open(t)
	table.Break()
	limiter := &quota.Limiter{Table: table}

	if failure := limiter.Take(t.Context(), &identity.Principal{User: "ada"}, time.Now()); failure != nil {
		t.Errorf("a caller with no quota got %v", failure)
	}
	failure := limiter.Take(t.Context(), &identity.Principal{User: "ada", PerMinute: 5}, time.Now())
	if failure == nil || failure.Code != toolerr.Internal {
		t.Errorf("a call that could not be counted got %v", failure)
	}
}
