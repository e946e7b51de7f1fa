package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

var usageColumns = []string{"day", "capability", "key", "model"}

func usageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Sum tokens and cost by capability, key and day",
		Long: `Sum what attempts have reported, failed ones too. Days are in UTC, and the key is the one that published the task.
The sums outlive the facts. Costs are at the prices given to the workers, as with factbus work --price.`,
		Example: `  factbus usage
  factbus usage --by key --days 7`,
		Args: takes(0, 0),
	}
	days := cmd.Flags().Int("days", 30, "the `number` of days, up to today")
	by := cmd.Flags().StringSlice("by", usageColumns[:3], "the `columns` to sum by, of day, capability, key and model")
	offerChoices(cmd, "by", usageColumns)
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, _ []string, bus *client.Client) error {
		if len(*by) == 0 || slices.ContainsFunc(*by, func(column string) bool { return !slices.Contains(usageColumns, column) }) {
			return errors.New("--by takes any of day, capability, key and model")
		}
		rows, err := client.Collect(bus.Usage(cmd.Context(), *days), -1)
		if err != nil {
			return err
		}
		headings := strings.ToUpper(strings.Join(*by, " ")) + " ATTEMPTS INPUT OUTPUT COST"
		return printList(cmd, sumBy(rows, *by), "No usage was reported.", headings, func(row protocol.DailyUsage) []string {
			return append(labelsOf(row, *by), fmt.Sprint(row.Attempts), fmt.Sprint(row.Usage.InputTokens), fmt.Sprint(row.Usage.OutputTokens), formatCost(row.Usage.Cost))
		})
	})
}

func labelsOf(row protocol.DailyUsage, columns []string) (labels []string) {
	all := map[string]string{"day": row.Day, "capability": row.Capability, "key": cmp.Or(row.KeyName, row.KeyID), "model": row.Usage.Model}
	for _, column := range columns {
		labels = append(labels, all[column])
	}
	return labels
}

// sumBy adds up the rows that agree in some columns, and leaves the other columns empty.
func sumBy(rows []protocol.DailyUsage, columns []string) (sums []protocol.DailyUsage) {
	byLabels := map[string]protocol.DailyUsage{}
	for _, row := range rows {
		for column, fields := range map[string][]*string{
			"day": {&row.Day}, "capability": {&row.Capability}, "key": {&row.KeyID, &row.KeyName}, "model": {&row.Usage.Model},
		} {
			for _, field := range fields {
				if !slices.Contains(columns, column) {
					*field = ""
				}
			}
		}
		labels := strings.Join(append(labelsOf(row, columns), row.KeyID), "\n")
		row.Attempts, row.Usage = row.Attempts+byLabels[labels].Attempts, row.Usage.Plus(byLabels[labels].Usage)
		byLabels[labels] = row
	}
	for _, labels := range slices.Sorted(maps.Keys(byLabels)) {
		sums = append(sums, byLabels[labels])
	}
	return sums
}
