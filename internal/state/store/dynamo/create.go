package dynamo

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// createTimeout bounds the wait for a new table to become usable.
const createTimeout = time.Minute

// Create makes the table on a local DynamoDB, and reports false if it was there already.
// On AWS, template.yaml makes the tables.
func (t *Table) Create(ctx context.Context, itemsExpire bool) (bool, error) {
	_, err := t.Client.CreateTable(ctx, &dynamodb.CreateTableInput{
		TableName:   &t.Name,
		BillingMode: types.BillingModePayPerRequest,
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: aws.String(partitionAttribute), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: aws.String(sortAttribute), AttributeType: types.ScalarAttributeTypeS},
		},
		KeySchema: []types.KeySchemaElement{
			{AttributeName: aws.String(partitionAttribute), KeyType: types.KeyTypeHash},
			{AttributeName: aws.String(sortAttribute), KeyType: types.KeyTypeRange},
		},
	})
	_, exists := errors.AsType[*types.ResourceInUseException](err)
	if exists {
		return false, nil
	}
	if err != nil {
		return false, err
	}

	waiter := dynamodb.NewTableExistsWaiter(t.Client)
	if err := waiter.Wait(ctx, &dynamodb.DescribeTableInput{TableName: &t.Name}, createTimeout); err != nil {
		return false, err
	}

	if itemsExpire {
		if err := t.enableExpiry(ctx); err != nil {
			return false, err
		}
	}
	return true, nil
}

// enableExpiry makes DynamoDB remove each item some time after its Expires.
func (t *Table) enableExpiry(ctx context.Context) error {
	_, err := t.Client.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{
		TableName: &t.Name,
		TimeToLiveSpecification: &types.TimeToLiveSpecification{
			AttributeName: aws.String(expiresAttribute),
			Enabled:       aws.Bool(true),
		},
	})
	return err
}
