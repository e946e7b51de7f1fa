package rest

import (
	"errors"
	"io"
	"net/http"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// fileRoutes carry files. A function cannot, so on AWS the bytes go to and from S3, and only one machine takes a PUT.
func fileRoutes() []Route {
	return []Route{
		{"POST /blobs", "files", "Begin an upload", withBody(AsCaller, bus.Caller.BeginUpload)},
		{"PUT /blobs/{id}", "", "Send an upload's bytes, if its url leads here", receive},
		{"POST /blobs/{id}/finish", "files", "Finish an upload, so that a fact can name it", withID(AsCaller, bus.Caller.FinishUpload)},
		{"GET /facts/{id}/files/{blob}", "files", "Download a fact's file, or be redirected to it", download},
	}
}

var receive = Streaming(AsCaller, func(b bus.Caller, _ http.ResponseWriter, r *http.Request) error {
	if t, ok := r.Body.(*transfer); ok {
		t.bulk = true
	}
	return b.ReceiveUpload(r.Context(), r.PathValue("id"), uploadBody{r.Body})
}).takingBytes()

// uploadBody tells the client's failure from the disk's.
type uploadBody struct{ io.Reader }

func (u uploadBody) Read(into []byte) (int, error) {
	n, err := u.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = refusal.New(refusal.Unavailable, "the upload was cut short or came too slowly, and none of it was kept; send it again").After(time.Second)
	}
	return n, err
}

var download = Streaming(AsGuest, func(b bus.Guest, w http.ResponseWriter, r *http.Request) error {
	d, err := b.Download(r.Context(), r.PathValue("id"), r.PathValue("blob"))
	if err != nil {
		return err
	}
	header := w.Header()
	header.Set("Cache-Control", "private, no-store")
	if d.URL != "" {
		header.Set("Location", d.URL)
		header.Set("Referrer-Policy", "no-referrer") // the path may hold a key
		w.WriteHeader(http.StatusTemporaryRedirect)
		return nil
	}
	defer d.Bytes.Close()
	// Whatever its publisher says that it is, no browser may show or run it, since it has the dashboard's origin.
	header.Set("Content-Type", protocol.BinaryType)
	header.Set("Content-Disposition", d.Disposition)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	http.ServeContent(bulkWriter{w.(*transfer)}, r, "", time.Time{}, d.Bytes.(io.ReadSeeker))
	return nil
}).givingBytes()

// A bulkWriter lets the kernel send a file, a step at a time so that a client which stalls is cut off.
type bulkWriter struct{ *transfer }

func (w bulkWriter) ReadFrom(from io.Reader) (sent int64, err error) {
	rest, ok := from.(*io.LimitedReader)
	if !ok {
		return io.Copy(w.transfer, from)
	}
	for rest.N > sent && err == nil {
		var n int64
		_ = w.connection.SetWriteDeadline(time.Now().Add(longestBulkStep))
		n, err = io.CopyN(w.ResponseWriter, rest.R, min(bulkStep, rest.N-sent))
		sent += n
	}
	return sent, err
}
