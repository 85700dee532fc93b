package egress

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestTurnsAreFewInAllAndFewerForOneHost(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		turns := NewTurns()
		take := func(host string) (*Turn, error) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			turn := turns.For(host)
			return turn, turn.explain(turn.take(ctx))
		}

		// The second round shows that neither a turn that ends nor one that is given up keeps a place.
		for range 2 {
			var taken []*Turn
			for i, host := range []string{"a", "a", "a", "b", "b", "c"} {
				turn, err := take(host)
				taken = append(taken, turn)
				mustWait := i == 2 || i > 3
				if errors.Is(err, ErrWaited) != mustWait {
					t.Errorf("call %d, to %s, got %v", i, host, err)
				}
			}
			for _, turn := range taken {
				turn.End()
			}
		}
	})
}
