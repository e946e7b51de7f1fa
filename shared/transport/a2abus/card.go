package a2abus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/transport/rest"
)

// serveCard answers a stranger too, since a card is how a client learns that it needs a key. Only a key sees the skills.
func (s server) serveCard(w http.ResponseWriter, r *http.Request) error {
	ctx, capability, proof := r.Context(), r.PathValue("id"), rest.ProofOf(r)
	who, err := s.bus.Authorize(ctx, proof, rules.AnyRole)
	stranger := proof.Secret == "" && refusal.CodeOf(err) == refusal.BadKey
	if err != nil && !stranger {
		return err
	}
	var skills []protocol.Skill
	if guest, refused := who.Guest(); refused == nil {
		if skills, err = liveSkills(ctx, guest, capability); err != nil {
			return err
		}
	}
	card := s.card(capability, agentURL(r), skills)
	if stranger || who.KeyID() != "" && r.PathValue("key") == "" {
		card.SecuritySchemes = a2a.NamedSecuritySchemes{"key": a2a.HTTPAuthSecurityScheme{Scheme: "Bearer", Description: "A key of this bus, with the role caller or agent"}}
		card.SecurityRequirements = a2a.SecurityRequirementsOptions{{"key": {}}}
	}
	text, err := a2av0.NewStaticAgentCardProducer(card).(a2asrv.AgentCardJSONProducer).CardJSON(ctx) // it serves both versions
	if strings.HasPrefix(versionOf(r), "1.") {
		text, err = json.Marshal(card)
	}
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "private, max-age=5") // it may hold the caller's key
	w.Header().Set("Vary", "Authorization, "+a2a.SvcParamVersion)
	w.Header().Set("ETag", `"`+protocol.DeriveID("card", string(text))+`"`)
	http.ServeContent(w, r, "agent-card.json", time.Time{}, bytes.NewReader(text))
	return nil
}

func (s server) card(capability, address string, skills []protocol.Skill) *a2a.AgentCard {
	modes := []string{"text/plain", "application/json", "*/*"}
	card := &a2a.AgentCard{
		Name:        cmp.Or(capability, "factbus"),
		Description: `The agents on a fact bus. Name one in the message's metadata: {"skill": ID}.`,
		Version:     protocol.Version,
		SupportedInterfaces: []*a2a.AgentInterface{
			{URL: address, ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2a.Version},
			{URL: address, ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2av0.Version},
		},
		Capabilities:       a2a.AgentCapabilities{Streaming: s.home == OneMachine},
		Skills:             []a2a.AgentSkill{},
		DefaultInputModes:  modes,
		DefaultOutputModes: modes,
	}
	if capability != "" {
		card.Description = "An agent on a fact bus."
	}
	for _, skill := range skills {
		name := skill.Capability
		description := cmp.Or(skill.Description, "Does tasks that need the capability "+name+".")
		card.Skills = append(card.Skills, a2a.AgentSkill{ID: name, Name: name, Description: description, Tags: []string{name}})
		if capability != "" {
			card.Description = description
		}
	}
	return card
}

func agentURL(r *http.Request) string {
	return strings.TrimSuffix(busURL(r)+"/a2a/"+url.PathEscape(r.PathValue("id")), "/")
}

// busURL is the address by which the caller came. It holds a key only if the caller's did.
func busURL(r *http.Request) string {
	forwarded := func(name, otherwise string) string {
		first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-"+name), ",")
		return cmp.Or(first, otherwise)
	}
	scheme := "http"
	if r.TLS != nil {
		scheme = "https"
	}
	address := forwarded("Proto", scheme) + "://" + forwarded("Host", r.Host)
	if key := r.PathValue("key"); key != "" {
		address += "/k/" + url.PathEscape(key)
	}
	return address
}
