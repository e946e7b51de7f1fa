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

// PassOf finds a request's key, and whether a web page elsewhere may have sent it.
func PassOf(r *http.Request, needs protocol.Role) bus.Pass {
	pass := bus.Pass{Secret: cmp.Or(r.Header.Get("X-Admin-Key"), r.PathValue("key")), Needs: needs}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); pass.Secret == "" && strings.EqualFold(scheme, "Bearer") {
		pass.Secret = strings.TrimSpace(secret)
	}
	// Host tells a name that was rebound to this machine, and Origin a page that posts across sites.
	pass.Foreign = !IsLoopback((&url.URL{Host: r.Host}).Hostname())
	if origin := r.Header.Get("Origin"); origin != "" {
		page, err := url.Parse(origin)
		pass.Foreign = pass.Foreign || err != nil || !IsLoopback(page.Hostname())
	}
	return pass
}

// IsLoopback reports whether a host name or address can only be this machine.
func IsLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
