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

// RemindAfter is when a standing offer is sent once more. The plugin drops an offer that finds all its runs
// in use, as they may be for a moment after a resolve, and starts no second run on one that it has taken up.
const RemindAfter = 15 * time.Second
