package dynamostore

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"factbus/shared/store"
)

// classify marks an error that may pass. One that will not is DynamoDB's refusal of the request itself,
// as for a missing table, a missing permission or an item that is too large.
func classify(err error) error {
	answer, answered := errors.AsType[*awshttp.ResponseError](err)
	refused := answered && answer.HTTPStatusCode()/100 == http.StatusBadRequest/100
	if err == nil || refused && !retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool() {
		return err
	}
	return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
}

func failedCondition(err error) bool {
	_, failed := errors.AsType[*types.ConditionalCheckFailedException](err)
	return failed || cancelledFor(err, "ConditionalCheckFailed")
}

// wasTurnedAway reports a write that met another transaction or a limit. Nothing was written, and the SDK does not retry it.
func wasTurnedAway(err error) bool {
	_, conflict := errors.AsType[*types.TransactionConflictException](err)
	return conflict || cancelledFor(err, "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded")
}

func cancelledFor(err error, codes ...string) bool {
	cancelled, ok := errors.AsType[*types.TransactionCanceledException](err)
	return ok && slices.ContainsFunc(cancelled.CancellationReasons, func(r types.CancellationReason) bool {
		return slices.Contains(codes, aws.ToString(r.Code))
	})
}
