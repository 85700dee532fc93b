package dynamo

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"toolgate/internal/state/store"
)

// Get implements store.Table.
func (t *Table) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	if err := store.CheckKeys(keys...); err != nil {
		return nil, err
	}

	found := make(map[store.Key]store.Item, len(keys))
	for batch := range slices.Chunk(keys, maxBatchGet) {
		if err := t.getBatch(ctx, batch, found); err != nil {
			return nil, err
		}
	}

	// DynamoDB answers in any order, and leaves out the items that do not exist.
	items := make([]store.Item, len(keys))
	for i, key := range keys {
		items[i] = found[key]
		items[i].Key = key
	}
	return items, nil
}

// getBatch adds to found the items that exist at keys.
func (t *Table) getBatch(ctx context.Context, keys []store.Key, found map[store.Key]store.Item) error {
	encoded := make([]attributes, len(keys))
	for i, key := range keys {
		encoded[i] = encodeKey(key)
	}

	return sendUntilProcessed(ctx, encoded, func(pending []attributes) ([]attributes, error) {
		output, err := t.Client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{
				t.Name: {Keys: pending, ConsistentRead: aws.Bool(true)},
			},
		})
		if err != nil {
			return nil, err
		}

		for _, raw := range output.Responses[t.Name] {
			item := decodeItem(raw)
			found[item.Key] = item
		}
		return output.UnprocessedKeys[t.Name].Keys, nil
	})
}

// Query implements store.Table.
func (t *Table) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	hasBothBounds := r.After != "" && r.Before != ""
	if hasBothBounds && r.After >= r.Before {
		return nil, nil // DynamoDB would refuse bounds that are out of order.
	}

	// BETWEEN includes its bounds and a range does not, so the first item may have to be dropped.
	// Asking for one more saves a second request then.
	spare := 0
	if hasBothBounds {
		spare = 1
	}

	keys := rangeCondition(r)
	input := &dynamodb.QueryInput{
		TableName:                 &t.Name,
		KeyConditionExpression:    keys.expression,
		ExpressionAttributeValues: keys.values,
		ConsistentRead:            aws.Bool(true),
		ScanIndexForward:          aws.Bool(!r.Descending),
	}

	var items []store.Item
	for {
		if r.Limit > 0 {
			input.Limit = aws.Int32(int32(r.Limit - len(items) + spare))
		}
		output, err := t.Client.Query(ctx, input)
		if err != nil {
			return nil, err
		}

		for _, raw := range output.Items {
			item := decodeItem(raw)
			if item.Sort != r.After && item.Sort != r.Before {
				items = append(items, item)
			}
		}

		if r.Limit > 0 && len(items) >= r.Limit {
			return items[:r.Limit], nil
		}
		if len(output.LastEvaluatedKey) == 0 {
			return items, nil
		}
		input.ExclusiveStartKey = output.LastEvaluatedKey
	}
}

// rangeCondition selects a range's items. If the range has both bounds, it selects those too.
func rangeCondition(r store.Range) condition {
	values := attributes{":pk": text(r.Partition)}
	if r.After != "" {
		values[":after"] = text(r.After)
	}
	if r.Before != "" {
		values[":before"] = text(r.Before)
	}

	expression := "pk = :pk"
	switch {
	case r.After != "" && r.Before != "":
		expression += " AND sk BETWEEN :after AND :before"
	case r.After != "":
		expression += " AND sk > :after"
	case r.Before != "":
		expression += " AND sk < :before"
	}
	return condition{expression: &expression, values: values}
}
