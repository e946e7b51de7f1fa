package blobbucket_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"factbus/localstack/moto"
	"factbus/shared/protocol"
	"factbus/shared/store/blobbucket"
	"factbus/shared/store/storetest"
	"factbus/shared/support/content"
)

func TestBucket(t *testing.T) {
	emulator := moto.For(t)
	bucket := blobbucket.New(emulator.Config(), "files")
	if bucket.Check(t.Context()) == nil {
		t.Error("a missing bucket passed the check")
	}
	if err := emulator.MakeBucket(t.Context(), "files"); err != nil {
		t.Fatal(err)
	}
	t.Run("contract", func(t *testing.T) { storetest.Blobs(t, bucket) })
	t.Run("a URL takes only the bytes that it was made for", func(t *testing.T) { checkURLs(t, bucket) })
}

func checkURLs(t *testing.T, bucket *blobbucket.Bucket) {
	const text = "the right bytes"
	url, headers, err := bucket.UploadURL(t.Context(), "a", content.DigestOf([]byte(text)))
	_, otherHeaders, otherErr := bucket.UploadURL(t.Context(), "a", content.DigestOf([]byte("the wrong bytes")))
	if err != nil || otherErr != nil {
		t.Fatal(err, otherErr)
	}
	for _, try := range []struct {
		url, body string
		headers   map[string]string
		status    int
	}{
		{url, "the wrong bytes", headers, http.StatusBadRequest},
		{url, "the wrong bytes", otherHeaders, http.StatusForbidden},
		{url, "the wrong bytes", nil, http.StatusForbidden},
		{url, text + " and more", headers, http.StatusForbidden},
		{strings.Replace(url, "/a?", "/b?", 1), text, headers, http.StatusForbidden},
		{url, text, headers, http.StatusOK},
	} {
		response, said := send(t, http.MethodPut, try.url, try.body, try.headers)
		if has, _ := bucket.Has(t.Context(), "a"); response.StatusCode != try.status || has != (try.status == http.StatusOK) {
			t.Fatalf("%q with %v got %s, and is stored: %v\n%s", try.body, try.headers, response.Status, has, said)
		}
	}

	if url, err = bucket.DownloadURL(t.Context(), "a", `attachment; filename="a b.html"`); err != nil {
		t.Fatal(err)
	}
	response, got := send(t, http.MethodGet, url, "", nil)
	if got != text || response.Header.Get("Content-Type") != protocol.BinaryType || response.Header.Get("Content-Disposition") != `attachment; filename="a b.html"` {
		t.Errorf("got %q with %v", got, response.Header)
	}
}

func send(t *testing.T, method, url, body string, headers map[string]string) (*http.Response, string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	said, _ := io.ReadAll(response.Body)
	return response, string(said)
}
