package rig

import (
	"context"
	"crypto/rand"
	"net"
	"path/filepath"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"toolgate/internal/app"
	"toolgate/internal/state/store/dynamo"
)

// StartMoto starts a DynamoDB and Secrets Manager server.
func StartMoto() (*Process, error) {
	addr := FreeAddr()
	_, port, _ := net.SplitHostPort(addr)
	return Start(addr, nil, &Log{}, Moto.Path(), filepath.Join(Root(), "infra/tools/moto_server.py"), port)
}

// AWSConfig points the SDK at a loopback endpoint, with dummy keys and the product's retries.
func AWSConfig(endpoint string) aws.Config {
	return aws.Config{
		Region: "us-east-1", BaseEndpoint: &endpoint, Retryer: app.Retryer,
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
}

// AWSEnv does the same for a process. The key id tells a DynamoProxy who is asking.
func AWSEnv(endpoint, keyID string) []string {
	return []string{"AWS_REGION=us-east-1", "AWS_ENDPOINT_URL=" + endpoint, "AWS_ACCESS_KEY_ID=" + keyID, "AWS_SECRET_ACCESS_KEY=test"}
}

// NewTable makes an empty table whose name starts with prefix and a hyphen.
func NewTable(endpoint, prefix string) (*dynamo.Table, error) {
	table := &dynamo.Table{Client: dynamodb.NewFromConfig(AWSConfig(endpoint)), Name: prefix + "-" + rand.Text()}
	_, err := table.Create(context.Background(), false)
	return table, err
}
