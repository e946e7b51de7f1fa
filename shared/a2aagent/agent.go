// Package a2aagent makes a worker of an agent that speaks A2A 1.0 or 0.3.
// It stands apart from package handlers so that only programs which use it carry the A2A library.
package a2aagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

const cardPatience = 30 * time.Second

// Agent is a worker.Handler that passes each task on.
type Agent struct {
	Name, Description string
	Skills            []string

	host    string
	streams bool
	client  *a2aclient.Client
}

// Dial reads the card of the agent at an address, which may also be the card's own. The header goes with every request.
func Dial(ctx context.Context, address *url.URL, header http.Header) (*Agent, error) {
	a := &Agent{host: address.Host}
	if !strings.HasSuffix(address.Path, ".json") {
		address = address.JoinPath(a2asrv.WellKnownAgentCardPath)
	}
	web := &http.Client{Transport: withHeader(header)}
	ctx, cancel := context.WithTimeout(ctx, cardPatience)
	defer cancel()
	card, err := (&agentcard.Resolver{Client: web, CardParser: parseCard}).Resolve(ctx, address.String())
	if err == nil {
		a.client, err = a2aclient.NewFromCard(ctx, card,
			a2aclient.WithJSONRPCTransport(web), a2aclient.WithRESTTransport(web),
			a2av0.WithJSONRPCTransport(a2av0.JSONRPCTransportConfig{Client: web}), a2av0.WithRESTTransport(a2av0.RESTTransportConfig{Client: web}))
	}
	if err != nil {
		return nil, fmt.Errorf("%s has no A2A card that can be used: %w", a.host, withoutURL(err))
	}
	a.Name, a.streams = card.Name, card.Capabilities.Streaming
	var described []string
	for _, skill := range card.Skills {
		a.Skills, described = append(a.Skills, skill.ID), append(described, skill.ID+": "+cmp.Or(skill.Description, skill.Name))
	}
	a.Description = cmp.Or(strings.Join(described, "; "), card.Description)
	return a, nil
}

// parseCard adds the default that the library leaves out: a 0.3 card which names no transport means JSON-RPC.
func parseCard(text []byte) (*a2a.AgentCard, error) {
	card, err := a2av0.NewAgentCardParser()(text)
	var old struct{ URL string }
	if err == nil && len(card.SupportedInterfaces) == 0 && json.Unmarshal(text, &old) == nil && old.URL != "" {
		card.SupportedInterfaces = []*a2a.AgentInterface{{URL: old.URL, ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2av0.Version}}
	}
	return card, err
}

type withHeader http.Header

func (h withHeader) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Response == nil || r.Response.Request.URL.Host == r.URL.Host && r.Response.Request.Response == nil { // a redirect elsewhere gets no secret
		r = r.Clone(r.Context())
		maps.Copy(r.Header, http.Header(h))
	}
	return http.DefaultTransport.RoundTrip(r)
}

// withoutURL drops the address from an error, since its path may hold a key.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
