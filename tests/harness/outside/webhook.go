package outside

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Webhook is a receiver of notifications, whose URL holds a secret.
type Webhook struct {
	URL string
	// Down makes it answer 503.
	Down atomic.Bool

	t     testing.TB
	posts chan Post
}

// WebhookToken is the secret in that URL.
const WebhookToken = "t0ken"

// Post is what a Webhook was sent.
type Post struct {
	http.Header
	Body  string
	Taken bool
}

// NewWebhook starts one for the length of a test.
func NewWebhook(t testing.TB) *Webhook {
	w := &Webhook{t: t, posts: make(chan Post, 1000)}
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // what was cut short fails its signature
		post := Post{r.Header, string(body), !w.Down.Load()}
		if w.posts <- post; !post.Taken {
			http.Error(answer, "no such hook: "+r.URL.String(), http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	w.URL = server.URL + "/hooks/" + WebhookToken + "?key=" + WebhookToken
	return w
}

// Next waits for a post.
func (w *Webhook) Next() Post {
	w.t.Helper()
	select {
	case post := <-w.posts:
		return post
	case <-time.After(2 * time.Minute):
		w.t.Fatal("nothing was posted")
		return Post{}
	}
}

// IsSignedWith checks a post as Standard Webhooks tells a receiver to.
func (p Post) IsSignedWith(secret string) bool {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(p.Get("webhook-id") + "." + p.Get("webhook-timestamp") + "." + p.Body))
	return err == nil && p.Get("webhook-signature") == "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
