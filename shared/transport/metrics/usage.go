package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"factbus/shared/core/report"
)

// readUsage shows the sums of today, in UTC.
func readUsage(ctx context.Context, b report.Reporter, tokens, cost *prometheus.GaugeVec) error {
	capabilities := map[string]bool{}
	for cursor, more := "", true; more; more = cursor != "" {
		page, err := b.Usage(ctx, new(1), cursor)
		if err != nil {
			return err
		}
		for _, row := range page.Items {
			if !capabilities[row.Capability] && len(capabilities) >= mostTypes {
				row.Capability = ""
			}
			capabilities[row.Capability] = true
			tokens.WithLabelValues(row.Capability, "input").Add(float64(row.Usage.InputTokens))
			tokens.WithLabelValues(row.Capability, "output").Add(float64(row.Usage.OutputTokens))
			cost.WithLabelValues(row.Capability).Add(row.Usage.Cost)
		}
		cursor = page.Next
	}
	return nil
}
