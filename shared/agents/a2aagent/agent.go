// Package a2aagent makes a worker of an agent that speaks A2A 1.0 or 0.3.
// It stands apart from package handlers so that only programs which use it carry the A2A library.
//
// The library writes the requests, but this package reads the answers, and only the fields that it needs.
// The library drops an agent's errors, and refuses a whole card or task for one field that it does not expect.
package a2aagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"factbus/shared/protocol"
	"factbus/shared/worker"
)

const (
	keptContexts     = 10_000
	longestContextID = 1 << 10
)

// Agent is a worker.Handler that passes each task on.
type Agent struct {
	Name, Description string
	Skills            []string

	endpoint
	where    string // its address, as errors give it
	streams  bool
	contexts *lru.Cache[turn, string]
}

// Dial reads the card of the agent at an address, which may also be the card's own. The header goes only to that address's origin.
func Dial(ctx context.Context, address *url.URL, header http.Header) (*Agent, error) {
	web := newClient(address, header)
	card, err := fetchCard(ctx, web, address)
	var chosen endpoint
	if err == nil {
		chosen, err = card.choose(web, address)
	}
	if err != nil {
		return nil, fmt.Errorf("%s has no A2A card that can be used: %w", address.Host, err)
	}
	a := &Agent{Name: card.Name, endpoint: chosen, where: address.Host, streams: card.Capabilities.Streaming}
	a.contexts, _ = lru.New[turn, string](keptContexts) // the size is valid
	if origin(chosen.url) != origin(address) {
		a.where = fmt.Sprintf("%s (named by the card at %s)", origin(chosen.url), address.Host)
		if len(header) > 0 {
			a.where += ", which is sent no key unless you name that address,"
		}
		if err := a.checkIsThere(ctx); err != nil {
			return nil, fmt.Errorf("the A2A agent at %s cannot be used: %w", a.where, err)
		}
	}
	var described []string
	for _, skill := range card.Skills {
		if skill.ID != "" && !slices.Contains(a.Skills, skill.ID) {
			a.Skills, described = append(a.Skills, skill.ID), append(described, skill.ID+": "+cmp.Or(skill.Description, skill.Name))
		}
	}
	a.Description = cmp.Or(strings.Join(described, "; "), card.Description)
	return a, nil
}

// checkIsThere catches a card that names a wrong address, at which a worker would rest for ever. It asks for a task that nobody has.
// In REST the right answer to that is a 404 too, so nothing can be told.
func (a *Agent) checkIsThere(ctx context.Context) error {
	if a.rest {
		return nil
	}
	_, err := a.onTask(ctx, getTask, "no-such-task")
	said, answered := errors.AsType[*agentError](err)
	failure, marked := errors.AsType[*worker.Failure](err)
	if answered && said.lasting && !said.inA2A && marked && failure.Outcome == protocol.Unavailable {
		return err
	}
	return nil
}
