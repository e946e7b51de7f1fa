package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/agents/a2aagent"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// a2aHandler offers the skills on the agent's card, unless the flags say what to take.
func (h *handlerFlags) a2aHandler(cmd *cobra.Command, config *worker.Config) (worker.Handler, error) {
	h.bearKey("FACTBUS_A2A_KEY")
	address, header, err := h.endpoint("--a2a", h.a2aURL)
	if err != nil {
		return nil, err
	}
	agent, err := a2aagent.Dial(cmd.Context(), address, header)
	if err != nil {
		return nil, err
	}
	if !config.Filter.HasInterest() {
		if config.Filter.CapabilityOffer = agent.Skills; len(agent.Skills) == 0 {
			return nil, errors.New("the agent's card lists no skills; give its key in FACTBUS_A2A_KEY, or name what it does with --capability")
		}
		if len(agent.Skills) > protocol.MaxListItems {
			config.Filter.CapabilityOffer = agent.Skills[:protocol.MaxListItems]
			fmt.Fprintf(cmd.ErrOrStderr(), "factbus: a worker offers at most %d skills; start another with --capability for the rest: %s\n",
				protocol.MaxListItems, oneLine(strings.Join(agent.Skills[protocol.MaxListItems:], ","), 500))
		}
	}
	config.Name = cmp.Or(config.Name, oneLine(agent.Name, 60))
	config.Description = cmp.Or(config.Description, oneLine(agent.Description, 500))
	return agent, nil
}
