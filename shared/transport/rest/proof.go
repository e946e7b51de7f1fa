package rest

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
)

// ProofOf finds a request's key, and whether a web page elsewhere may have sent it.
func ProofOf(r *http.Request) bus.Proof {
	proof := bus.Proof{Secret: cmp.Or(r.Header.Get("X-Admin-Key"), r.PathValue("key")), Task: r.Header.Get(protocol.TaskHeader)}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); proof.Secret == "" && strings.EqualFold(scheme, "Bearer") {
		proof.Secret = strings.TrimSpace(secret)
	}
	// Host tells a name that was rebound to this machine, and Origin a page that posts across sites.
	proof.Foreign = !IsLoopback((&url.URL{Host: r.Host}).Hostname())
	if origin := r.Header.Get("Origin"); origin != "" {
		page, err := url.Parse(origin)
		proof.Foreign = proof.Foreign || err != nil || !IsLoopback(page.Hostname())
	}
	return proof
}

// IsLoopback reports whether a host name or address can only be this machine.
func IsLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
