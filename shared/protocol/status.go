package protocol

// Health answers GET /health.
type Health struct {
	Status    string  `json:"status"`
	Timestamp float64 `json:"timestamp"`
}

// Stats answers GET /stats.
type Stats struct {
	Facts           FactCounts `json:"facts"`
	Claws           ClawCounts `json:"claws"`
	ProtocolVersion string     `json:"protocol_version"`
}

// FactCounts counts the stored facts. On DynamoDB they are estimates once there are thousands.
type FactCounts struct {
	Total   int           `json:"total"`
	ByState map[State]int `json:"by_state"`
	ByTrust map[Trust]int `json:"by_epistemic"`
}

// ClawCounts counts the registered claws. Connected ones have a subscribed socket.
type ClawCounts struct {
	Total     int               `json:"total"`
	Active    int               `json:"active"`
	Connected int               `json:"connected"`
	ByState   map[ClawState]int `json:"by_state"`
}

// Metrics answers GET /admin/metrics.
type Metrics struct {
	Stats
	Timestamp         float64 `json:"timestamp"`
	Sockets           int     `json:"sockets"`
	UrgentWaitSeconds float64 `json:"most_urgent_wait_seconds"` // how long the most urgent waiting task has waited
}
