package protocol

// Timing says when a schedule fires: by Cron in a Zone, or every so many seconds.
type Timing struct {
	Cron         string  `json:"cron,omitzero"          cbor:"1,keyasint,omitempty"`
	Zone         string  `json:"time_zone,omitzero"     cbor:"2,keyasint,omitempty"` // such as Europe/Berlin; UTC by default
	EverySeconds float64 `json:"every_seconds,omitzero" cbor:"3,keyasint,omitempty"`
}

// ScheduleSettings is what an admin chooses of a schedule.
type ScheduleSettings struct {
	Timing
	// Task is published at each firing. It is stored under its JSON names.
	Task Draft `json:"task" cbor:"4,keyasint"`
	// Overlap fires even while the last task is unfinished.
	Overlap bool `json:"overlap,omitzero" cbor:"5,keyasint,omitempty"`
	// SkipMissed makes no task for the firings that were missed, where they would otherwise become one.
	SkipMissed bool `json:"skip_missed,omitzero" cbor:"6,keyasint,omitempty"`
}

// ScheduleRequest is the body of PUT /admin/schedules/{name}.
type ScheduleRequest struct {
	ScheduleSettings
	Replace bool `json:"replace,omitzero"` // a schedule of that name that has other settings
}

// ScheduleState says whether a schedule fires.
type ScheduleState string

// The states of a schedule.
const (
	ScheduleActive  ScheduleState = "active"
	SchedulePaused  ScheduleState = "paused"
	ScheduleStopped ScheduleState = "stopped" // its key was revoked, or has expired
)

// Firings counts what became of a schedule's firings.
type Firings struct {
	Fired      int     `json:"fired"                     cbor:"1,keyasint,omitempty"`
	Skipped    int     `json:"skipped"                   cbor:"2,keyasint,omitempty"`
	Missed     int     `json:"missed"                    cbor:"3,keyasint,omitempty"` // while the bus was down, and not made up for
	LastTaskID string  `json:"last_fact_id,omitzero"     cbor:"4,keyasint,omitempty"`
	FiredAt    float64 `json:"last_fired_at,omitzero"    cbor:"5,keyasint,omitempty"`
	SkippedAt  float64 `json:"last_skipped_at,omitzero"  cbor:"6,keyasint,omitempty"`
	SkipReason string  `json:"last_skip_reason,omitzero" cbor:"7,keyasint,omitempty"`
}

// Schedule is a schedule as the bus shows it.
type Schedule struct {
	Name string `json:"name"`
	ScheduleSettings
	State  ScheduleState `json:"state"`
	NextAt float64       `json:"next_at,omitzero"`
	Key    KeyName       `json:"key,omitzero"` // that its tasks name
	// SourceID is the source_claw_id of its tasks. No claw has it.
	SourceID string `json:"source_claw_id"`
	Firings
}
