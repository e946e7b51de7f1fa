// Package blobbucket keeps each blob as an object in one S3 bucket. S3 itself checks each upload against its hash.
package blobbucket

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Bucket implements store.Blobs and store.Presigner.
type Bucket struct {
	s3   *s3.Client
	name *string
}

// New returns the blobs in a bucket, and makes no call.
func New(config aws.Config, name string) *Bucket {
	return &Bucket{name: &name, s3: s3.NewFromConfig(config, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil                                    // an emulator has no name for each bucket
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired // readers check the SHA-256 that the fact has
	})}
}

// Check refuses a bucket that is missing, or is closed to these credentials.
func (b *Bucket) Check(ctx context.Context) error {
	if _, err := b.s3.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: b.name}); err != nil {
		return fmt.Errorf("the S3 bucket %s cannot be reached: %w", *b.name, err)
	}
	return nil
}

func (b *Bucket) putInput(key string, want protocol.Digest) *s3.PutObjectInput {
	sum, _ := hex.DecodeString(want.SHA256) // a bad one matches no bytes
	return &s3.PutObjectInput{Bucket: b.name, Key: &key, ContentLength: &want.Size, ChecksumSHA256: new(base64.StdEncoding.EncodeToString(sum))}
}

// Put implements store.Blobs.
func (b *Bucket) Put(ctx context.Context, key string, want protocol.Digest, from io.Reader) error {
	input, body := b.putInput(key, want), &exactly{from: from, left: want.Size}
	input.Body = body
	// The checksum binds the bytes, so the signature need not, which would take a second reading. Nor can a stream be sent again.
	_, err := b.s3.PutObject(ctx, input, s3.WithAPIOptions(v4.SwapComputePayloadSHA256ForUnsignedPayloadMiddleware), func(o *s3.Options) { o.Retryer = aws.NopRetryer{} })
	if failure := body.failure.Load(); failure != nil {
		return *failure
	}
	if refused, ok := errors.AsType[smithy.APIError](err); ok && refused.ErrorCode() == "BadDigest" {
		return store.ErrMismatch
	}
	return classify(err)
}

// Has implements store.Blobs.
func (b *Bucket) Has(ctx context.Context, key string) (bool, error) {
	_, err := b.s3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b.name, Key: &key})
	if _, missing := errors.AsType[*types.NotFound](err); missing {
		return false, nil
	}
	return err == nil, classify(err)
}

// Open implements store.Blobs.
func (b *Bucket) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	object, err := b.s3.GetObject(ctx, &s3.GetObjectInput{Bucket: b.name, Key: &key})
	if _, missing := errors.AsType[*types.NoSuchKey](err); missing {
		return nil, store.ErrNoBlob
	}
	if err != nil {
		return nil, classify(err)
	}
	return object.Body, nil
}

// Delete implements store.Blobs.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	_, err := b.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: b.name, Key: &key})
	return classify(err)
}

// RoomAfter implements store.Blobs. A bucket does not fill up.
func (*Bucket) RoomAfter(int64) store.Room { return store.Ample }

func classify(err error) error {
	if err != nil && retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool() {
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
	return err
}
