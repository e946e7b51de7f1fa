package protocol

// Role says what the bearer of a key may do.
type Role string

// The roles.
const (
	Reader Role = "reader"
	Agent  Role = "agent"
	Admin  Role = "admin"
)

// Roles lists every Role. Each may do all that those before it may.
var Roles = []Role{Reader, Agent, Admin}

// KeyLength is the length of every key. The edge relies on it to tell a socket's path from any other.
const KeyLength = 30

// KeyRequest is the body of POST /admin/keys.
type KeyRequest struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// Key describes a key. Secret is shown only when it is made.
type Key struct {
	ID        string  `json:"key_id"`
	Name      string  `json:"name"`
	Role      Role    `json:"role"`
	CreatedAt float64 `json:"created_at"`
	Secret    string  `json:"key,omitzero"`
}

// CleanupRequest is the body of POST /admin/facts/cleanup.
type CleanupRequest struct {
	States           []State `json:"fact_states,omitzero"`
	OlderThanSeconds float64 `json:"older_than_seconds,omitzero"`
	KeepMostRecent   int     `json:"keep_most_recent,omitzero"`
	DryRun           bool    `json:"dry_run,omitzero"`
}

// Cleanup answers a CleanupRequest. More says that time ran out, and that the request should be sent again.
type Cleanup struct {
	Success bool `json:"success"`
	DryRun  bool `json:"dry_run"`
	Count   int  `json:"count"`
	More    bool `json:"more"`
}
