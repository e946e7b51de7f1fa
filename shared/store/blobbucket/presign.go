package blobbucket

import (
	"context"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"factbus/shared/protocol"
)

// urlLife is the time within which a transfer must begin. One that has begun may take longer.
const urlLife = 5 * time.Minute

func (b *Bucket) presigner() *s3.PresignClient {
	// The signer would move the checksum into the query. As a signed header, it is sure to be checked against the bytes.
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableHeaderHoisting, o.DisableURIPathEscaping = true, true })
	return s3.NewPresignClient(b.s3, func(o *s3.PresignOptions) { o.Expires, o.Presigner = urlLife, signer })
}

// UploadURL implements store.Presigner. The length is signed too.
func (b *Bucket) UploadURL(ctx context.Context, key string, want protocol.Digest) (string, map[string]string, error) {
	request, err := b.presigner().PresignPutObject(ctx, b.putInput(key, want))
	if err != nil {
		return "", nil, err
	}
	headers := map[string]string{}
	for name := range request.SignedHeader {
		if name != "Host" && name != "Content-Length" { // every HTTP client sets those itself
			headers[name] = request.SignedHeader.Get(name)
		}
	}
	return request.URL, headers, nil
}

// DownloadURL implements store.Presigner.
func (b *Bucket) DownloadURL(ctx context.Context, key, disposition string) (string, error) {
	request, err := b.presigner().PresignGetObject(ctx, &s3.GetObjectInput{
		Bucket: b.name, Key: &key, ResponseContentType: new(protocol.BinaryType), ResponseContentDisposition: &disposition,
	})
	if err != nil {
		return "", err
	}
	return request.URL, nil
}
