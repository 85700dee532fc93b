package e2e

import (
	"flag"
	"fmt"
	"testing"
)

var (
	modelOperations = flag.Int("model-operations", 1, "repeat the model test until it has made this many operations")
	modelSeed       = flag.Uint64("model-seed", 100, "the seed of its first round")
)

// Each round has a new store and a new seed, and the kinds of run take turns. Without -model-operations there is one.
func TestModelForManyOperations(t *testing.T) {
	t.Parallel()
	const changes = 500
	kinds := []func(*testing.T, uint64) int{
		func(t *testing.T, seed uint64) int { return runModel(embedded(t), seed, changes) },
		func(t *testing.T, seed uint64) int { return runModel(besideOlder(embedded(t)), seed, changes) },
		func(t *testing.T, seed uint64) int { return runApprovalModel(embedded(t), seed, changes) },
	}

	operations := 0
	rounds := 0
	for seed := *modelSeed; operations < *modelOperations && !t.Failed(); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			operations += kinds[seed%uint64(len(kinds))](t, seed)
		})
		rounds++
	}
	t.Logf("%d operations in %d rounds", operations, rounds)
}
