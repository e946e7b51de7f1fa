package function

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"factbus/shared/support/pause"
)

// accountFromEnvironment reads what Lambda sets. The SDK's config package would add STS and SSO to every binary, and to its start.
func accountFromEnvironment() aws.Config {
	role := aws.Credentials{AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: os.Getenv("AWS_SESSION_TOKEN")}
	account := aws.Config{
		Region:      os.Getenv("AWS_REGION"),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return role, nil }),
		Retryer:     retryer,
	}
	if emulator := cmp.Or(os.Getenv("FACTBUS_DYNAMODB_ENDPOINT"), os.Getenv("AWS_ENDPOINT_URL")); emulator != "" {
		account.BaseEndpoint = &emulator
	}
	return account
}

// retryer comes back sooner than the SDK's own, which waits seconds: a connection often breaks while a function is frozen.
func retryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = 6
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return pause.Backoff{First: 25 * time.Millisecond, Longest: time.Second}.Pick(attempt), nil
		})
	})
}
