// Package plugin holds what the bus does only for the sake of the OpenClaw plugin, which cannot be changed.
// It knows the plugin's habits, and nothing of the bus.
package plugin

import "time"

// The plugin fills in these fields when nobody chose a value, so from it they are no choice.
const (
	UnchosenTTL           = 300
	UnchosenSchemaVersion = "1.0.0"
)

// LatestCreatedAt is the last time that the plugin can show. Beyond it, its query throws.
const LatestCreatedAt = 1e11

// KeyInPath is how a route starts when it carries the key, since the plugin sends no header.
const KeyInPath = "/k/{key}"

// The plugin never asks for work. It starts a model for each task that it is told of, drops those that find
// it busy, and does not come back to them. So the bus tells it of waiting tasks again, a few at a time.
const (
	ReofferEvery = 60 * time.Second
	MostOffers   = 8
)
