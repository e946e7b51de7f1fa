// Package dashboard serves the operator's web page. The page is static, holds
// no secret, and reaches the bus through the public API alone.
package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"factbus/shared/refusal"
	"factbus/shared/transport/rest"
)

//go:embed index.html
var index []byte

//go:embed assets
var assets embed.FS

// policy lets the page run only its own scripts, reach only its own bus, and turn no string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// mediaTypes does not rely on the machine's own table, which is wrong about scripts on some.
var mediaTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

// version stands in each asset's path, so that a browser may keep the assets for good and yet never mixes two builds.
var version = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(assets, ".", func(name string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		content, _ := assets.ReadFile(name) // nil for a folder
		sum.Write(append([]byte(name), content...))
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil)[:6])
})

// Routes serves the page and its assets. They need no key: the page asks for one.
func Routes() []rest.Route {
	return []rest.Route{
		{Pattern: "GET /{$}", Function: "dashboard", Endpoint: rest.Public(servePage)},
		{Pattern: "GET /assets/{file...}", Function: "dashboard", Endpoint: rest.Public(serveAsset)},
	}
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	folder := "assets/" + version() // relative, for a bus behind a proxy that adds a prefix
	if r.PathValue("key") != "" {
		folder = "../../" + folder // so that no cache holds the key
	}
	send(w, "text/html; charset=utf-8", "no-store", bytes.ReplaceAll(index, []byte("{assets}"), []byte(folder)))
	return nil
}

func serveAsset(w http.ResponseWriter, r *http.Request) error {
	name, current := strings.CutPrefix(r.PathValue("file"), version()+"/")
	content, err := assets.ReadFile("assets/" + name)
	if !current || err != nil {
		return refusal.New(refusal.NotFound, "this build of the dashboard has no such file; load the page again")
	}
	send(w, mediaTypes[path.Ext(name)], "public, max-age=31536000, immutable", content)
	return nil
}

func send(w http.ResponseWriter, mediaType, caching string, content []byte) {
	header := w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Cache-Control", caching)
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "no-referrer") // the page's URL may hold a key
	header.Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(content) // a client that has gone needs no answer
}
