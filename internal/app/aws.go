package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"toolgate/internal/call/secrets"
	"toolgate/internal/entry/lambdahttp"
	"toolgate/internal/state/store/dynamo"
)

// Retryer retries quickly enough for a call's deadline; the SDK's own may wait 20 seconds.
func Retryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.MaxBackoff, o.RateLimiter = 4, 100*time.Millisecond, ratelimit.None
	})
}

// attemptTimeout ends a request to AWS that hangs, as one does on a connection that died while the
// function was frozen, soon enough to try again. The SDK has no such limit of its own.
const attemptTimeout = 10 * time.Second

// AWSConfig is the SDK's usual configuration, with Retryer and attemptTimeout.
func AWSConfig(ctx context.Context) (aws.Config, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRetryer(Retryer), config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(attemptTimeout)))
	if err == nil && cfg.Region == "" {
		err = errors.New("AWS_REGION must be set")
	}
	return cfg, err
}

// Tables returns the catalog and calls tables on DynamoDB.
func (s *Settings) Tables(cfg aws.Config) (catalog, calls *dynamo.Table) {
	client := dynamodb.NewFromConfig(cfg)
	return &dynamo.Table{Client: client, Name: s.CatalogTable}, &dynamo.Table{Client: client, Name: s.CallsTable}
}

// UsesSecretsManager reports whether upstream secrets come from there.
func (s *Settings) UsesSecretsManager() bool { return len(s.Secrets) == 0 && s.SecretsPrefix != "" }

// SecretSource returns where upstream secrets come from.
func (s *Settings) SecretSource(cfg aws.Config) secrets.Source {
	if s.UsesSecretsManager() {
		return &secrets.Manager{Client: secretsmanager.NewFromConfig(cfg), Prefix: s.SecretsPrefix, Now: time.Now}
	}
	return s.Secrets
}

// StartFunction serves a handler as a Lambda function. It never returns.
func StartFunction(handler func(*App) http.Handler, required ...string) {
	s, err := ReadSettings(os.Environ(), required...)
	var cfg aws.Config
	if err == nil {
		cfg, err = AWSConfig(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "toolgate cannot start:", err)
		os.Exit(1)
	}
	b := Backends{Secrets: s.SecretSource(cfg), Log: slog.New(slog.NewJSONHandler(os.Stdout, nil)), Function: lambdacontext.FunctionName}
	b.Catalog, b.Calls = s.Tables(cfg)
	slog.SetDefault(b.Log)
	lambda.Start(lambdahttp.Adapt(handler(New(s, b)), b.Log))
}
