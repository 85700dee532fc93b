// Package dynamo is the DynamoDB back end of the store.
package dynamo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
)

// Table implements store.Table.
type Table struct {
	Client *dynamodb.Client
	// Name is the table's name in DynamoDB.
	Name string
}

// The most items that DynamoDB takes in one batch.
const (
	maxBatchGet   = 100
	maxBatchWrite = 25
)

const (
	// maxStalls is how many tries of a batch may make no progress before it fails.
	maxStalls = 8
	// firstBackoff bounds the random wait between two tries. Each stall doubles it.
	firstBackoff = 5 * time.Millisecond
)

// sendUntilProcessed sends a batch again and again, each time with what DynamoDB left unprocessed,
// which send returns. An unprocessed key must never pass for a missing item, so running out of
// tries is an error.
func sendUntilProcessed[T any](ctx context.Context, pending []T, send func([]T) ([]T, error)) error {
	stalls := 0
	for stalls < maxStalls {
		unprocessed, err := send(pending)
		if err != nil {
			return err
		}
		if len(unprocessed) == 0 {
			return nil
		}

		if len(unprocessed) == len(pending) {
			stalls++
		}
		pending = unprocessed

		if err := sleep(ctx, rand.N(firstBackoff<<stalls)); err != nil {
			return err
		}
	}
	return fmt.Errorf("DynamoDB left %d items of a batch unprocessed", len(pending))
}

// sleep waits for a duration, or fails when ctx ends.
func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
