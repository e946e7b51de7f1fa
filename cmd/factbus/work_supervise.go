package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/supervisor"
	"factbus/shared/worker"
)

// superviseHandler has defaults of its own, since a run is long and its supervisor mostly waits.
func (h *handlerFlags) superviseHandler(cmd *cobra.Command, config *worker.Config) (worker.Handler, error) {
	if !config.Filter.HasInterest() {
		config.Filter.CapabilityOffer = []string{supervisor.Capability}
	}
	if !cmd.Flags().Changed("timeout") {
		config.Timeout = usualRunTime
	}
	if !cmd.Flags().Changed("concurrency") {
		config.Concurrency = 16
	}
	config.Description = cmp.Or(config.Description, "Has a goal planned, done by other agents, reviewed and summed up.")
	return supervisor.Handler{Settings: h.run}, h.run.Or(plan.Plan{Goal: "any"}).Check()
}
