// Package dynamo is the DynamoDB back end of the store.
package dynamo

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"toolgate/internal/state/store"
)

// DynamoDB's batch sizes.
const (
	maxBatchGet   = 100
	maxBatchWrite = 25
)

// Table implements store.Table.
type Table struct {
	Client *dynamodb.Client
	Name   string
}

// Get implements store.Table.
func (t *Table) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	if err := store.CheckKeys(keys...); err != nil {
		return nil, err
	}
	found := make(map[store.Key]store.Item, len(keys))
	for batch := range slices.Chunk(keys, maxBatchGet) {
		pending := make([]attributes, len(batch))
		for i, key := range batch {
			pending[i] = encodeKey(key)
		}
		err := untilProcessed(ctx, pending, func(pending []attributes) ([]attributes, error) {
			out, err := t.Client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
				RequestItems: map[string]types.KeysAndAttributes{t.Name: {Keys: pending, ConsistentRead: aws.Bool(true)}},
			})
			if err != nil {
				return nil, err
			}
			for _, raw := range out.Responses[t.Name] {
				it := decodeItem(raw)
				found[it.Key] = it
			}
			return out.UnprocessedKeys[t.Name].Keys, nil
		})
		if err != nil {
			return nil, err
		}
	}
	items := make([]store.Item, len(keys))
	for i, key := range keys {
		items[i] = found[key]
		items[i].Key = key
	}
	return items, nil
}

// untilProcessed repeats a batch with what DynamoDB left over. An unprocessed key must never pass
// for a missing item, so running out of tries is an error.
func untilProcessed[T any](ctx context.Context, pending []T, send func([]T) ([]T, error)) error {
	for stalls := 0; stalls < 8; {
		left, err := send(pending)
		if err != nil || len(left) == 0 {
			return err
		}
		if len(left) == len(pending) {
			stalls++
		}
		pending = left
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(5 * time.Millisecond << stalls)):
		}
	}
	return fmt.Errorf("DynamoDB left %d items of a batch unprocessed", len(pending))
}

// Query implements store.Table.
func (t *Table) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	condition, values := "pk = :pk", attributes{":pk": text(r.Partition)}
	slack := 0
	switch {
	case r.After != "" && r.Before != "":
		if r.After >= r.Before {
			return nil, nil
		}
		condition += " AND sk BETWEEN :after AND :before"
		values[":after"], values[":before"], slack = text(r.After), text(r.Before), 1 // BETWEEN includes its bounds
	case r.After != "":
		condition, values[":after"] = condition+" AND sk > :after", text(r.After)
	case r.Before != "":
		condition, values[":before"] = condition+" AND sk < :before", text(r.Before)
	}
	in := &dynamodb.QueryInput{
		TableName: &t.Name, KeyConditionExpression: &condition, ExpressionAttributeValues: values,
		ConsistentRead: aws.Bool(true), ScanIndexForward: aws.Bool(!r.Descending),
	}
	var items []store.Item
	for {
		if r.Limit > 0 {
			in.Limit = aws.Int32(int32(r.Limit - len(items) + slack))
		}
		out, err := t.Client.Query(ctx, in)
		if err != nil {
			return nil, err
		}
		for _, raw := range out.Items {
			if it := decodeItem(raw); it.Sort != r.After && it.Sort != r.Before {
				items = append(items, it)
			}
		}
		if r.Limit > 0 && len(items) >= r.Limit {
			return items[:r.Limit], nil
		}
		if in.ExclusiveStartKey = out.LastEvaluatedKey; len(out.LastEvaluatedKey) == 0 {
			return items, nil
		}
	}
}

// Put implements store.Table. One item goes as PutItem, so that a function that writes only call
// records needs no BatchWriteItem, which could also delete them.
func (t *Table) Put(ctx context.Context, items ...store.Item) error {
	if err := store.CheckItems(items...); err != nil {
		return err
	}
	if len(items) == 1 {
		_, err := t.Client.PutItem(ctx, &dynamodb.PutItemInput{TableName: &t.Name, Item: encodeItem(items[0])})
		return err
	}
	for batch := range slices.Chunk(items, maxBatchWrite) {
		pending := make([]types.WriteRequest, len(batch))
		for i, it := range batch {
			pending[i].PutRequest = &types.PutRequest{Item: encodeItem(it)}
		}
		err := untilProcessed(ctx, pending, func(pending []types.WriteRequest) ([]types.WriteRequest, error) {
			out, err := t.Client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{t.Name: pending}})
			if err != nil {
				return nil, err
			}
			return out.UnprocessedItems[t.Name], nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Commit implements store.Table. The SDK gives the transaction a token, so its own retries are safe.
func (t *Table) Commit(ctx context.Context, changes ...store.Change) error {
	if err := store.CheckCommit(changes); err != nil {
		return err
	}
	steps := make([]types.TransactWriteItem, len(changes))
	for i, change := range changes {
		steps[i] = t.step(change)
	}
	_, err := t.Client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: steps})
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		for _, reason := range cancelled.CancellationReasons {
			switch aws.ToString(reason.Code) {
			case "ConditionalCheckFailed", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded":
				return store.ErrConflict // nothing was written, and the SDK retries none of these
			}
		}
	}
	return err
}

func (t *Table) step(change store.Change) types.TransactWriteItem {
	var condition *string
	var values attributes
	switch {
	case change.Always:
	case change.Rev == "":
		condition = aws.String("attribute_not_exists(pk)")
	case change.Rev == noRev:
		condition = aws.String("attribute_exists(pk) AND attribute_not_exists(rev)")
	default:
		condition, values = aws.String("rev = :rev"), attributes{":rev": text(change.Rev)}
	}
	switch key := encodeKey(change.Key); {
	case change.Put != nil:
		return types.TransactWriteItem{Put: &types.Put{TableName: &t.Name, Item: encodeItem(*change.Put), ConditionExpression: condition, ExpressionAttributeValues: values}}
	case change.Delete:
		return types.TransactWriteItem{Delete: &types.Delete{TableName: &t.Name, Key: key, ConditionExpression: condition, ExpressionAttributeValues: values}}
	default:
		return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{TableName: &t.Name, Key: key, ConditionExpression: condition, ExpressionAttributeValues: values}}
	}
}

// Take implements store.Table. A retry after a lost reply can count twice, which errs towards refusing.
func (t *Table) Take(ctx context.Context, key store.Key, limit int, expires int64) (bool, error) {
	if err := store.CheckKeys(key); err != nil {
		return false, err
	}
	_, err := t.Client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: &t.Name, Key: encodeKey(key),
		UpdateExpression:         aws.String("SET #format = :format, #expires = :expires ADD #taken :one"),
		ConditionExpression:      aws.String("attribute_not_exists(#taken) OR #taken < :limit"),
		ExpressionAttributeNames: map[string]string{"#format": "format", "#expires": expiresAttribute, "#taken": "taken"},
		ExpressionAttributeValues: attributes{
			":format": number(store.FirstFormat), ":expires": number(expires), ":one": number(1), ":limit": number(int64(limit)),
		},
	})
	if _, full := errors.AsType[*types.ConditionalCheckFailedException](err); full {
		return false, nil
	}
	return err == nil, err
}
