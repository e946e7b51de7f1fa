package a2aagent

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

const mostSkills = 10_000

// card holds what a worker needs of a 1.0 or a 0.3 card.
type card struct {
	Name, Description string
	Capabilities      struct{ Streaming bool }
	Skills            []struct{ ID, Name, Description string }

	SupportedInterfaces []offer // 1.0

	URL, PreferredTransport, ProtocolVersion string // 0.3
	AdditionalInterfaces                     []struct{ URL, Transport string }
}

// An offer is one way to call an agent.
type offer struct{ URL, ProtocolBinding, ProtocolVersion, Tenant string }

func fetchCard(ctx context.Context, web *http.Client, address *url.URL) (c card, _ error) {
	if !strings.HasSuffix(address.Path, ".json") {
		address = address.JoinPath(a2asrv.WellKnownAgentCardPath)
	}
	ctx, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	body, err := endpoint{web: web}.open(ctx, http.MethodGet, address, nil, "application/json")
	if err != nil {
		return c, err
	}
	defer body.Close()
	text, err := readWhole(body)
	if err == nil {
		err = decode(text, &c)
	}
	if len(c.Skills) > mostSkills {
		return c, fmt.Errorf("it lists more than %d skills", mostSkills)
	}
	return c, err
}

// offers come in the agent's order of preference.
func (c card) offers() []offer {
	offers, version := c.SupportedInterfaces, cmp.Or(c.ProtocolVersion, "0.3")
	if c.URL != "" {
		offers = append(offers, offer{URL: c.URL, ProtocolBinding: c.PreferredTransport, ProtocolVersion: version})
	}
	for _, other := range c.AdditionalInterfaces {
		offers = append(offers, offer{URL: other.URL, ProtocolBinding: other.Transport, ProtocolVersion: version})
	}
	return offers
}

// choose takes the first offer that it can speak, and prefers one at the named origin, which the key may go to.
func (c card) choose(web *http.Client, named *url.URL) (endpoint, error) {
	var usable []endpoint
	var others []string
	for _, o := range c.offers() {
		if e, ok := o.endpoint(web, named); ok {
			usable = append(usable, e)
		} else {
			others = append(others, o.ProtocolBinding+" "+o.ProtocolVersion)
		}
	}
	if len(usable) == 0 {
		return endpoint{}, fmt.Errorf("it gives no HTTP address for JSONRPC or HTTP+JSON in A2A 1 or 0.3 (it has: %.200s)", cmp.Or(strings.Join(others, ", "), "nothing"))
	}
	return usable[max(0, slices.IndexFunc(usable, func(e endpoint) bool { return origin(e.url) == origin(named) }))], nil
}

func (o offer) endpoint(web *http.Client, named *url.URL) (_ endpoint, usable bool) {
	address, err := named.Parse(o.URL)
	if err != nil || o.URL == "" || address.Scheme != "http" && address.Scheme != "https" {
		return endpoint{}, false
	}
	if isInnerAddress(address, named) {
		address.Scheme, address.Host = named.Scheme, named.Host
	}
	binding := cmp.Or(a2a.TransportProtocol(strings.ToUpper(o.ProtocolBinding)), a2a.TransportProtocolJSONRPC)
	major, _, _ := strings.Cut(strings.TrimPrefix(cmp.Or(o.ProtocolVersion, "1"), "v"), ".")
	e := endpoint{web: web, url: address, tenant: o.Tenant, rest: binding == a2a.TransportProtocolHTTPJSON, old: major == "0"}
	return e, (e.rest || binding == a2a.TransportProtocolJSONRPC) && (e.old || major == "1")
}
