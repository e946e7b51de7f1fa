package protocol

// Role says what the bearer of a key may do.
type Role string

// The roles. A key of the first two is narrow: it is for one job, and sees only its own.
const (
	Caller Role = "caller"
	Worker Role = "worker"
	Reader Role = "reader"
	Agent  Role = "agent"
	Admin  Role = "admin"
)

// Roles lists every Role.
var Roles = []Role{Caller, Worker, Reader, Agent, Admin}

// IsNarrow reports whether a key with the role is for one job.
func (r Role) IsNarrow() bool { return r == Caller || r == Worker }

// TaskHeader names the task that a request is made for. A worker's key may then read that task's inputs and history.
const TaskHeader = "Factbus-Task"

// KeyLength is the length of every key. The edge relies on it to tell a socket's path from any other.
const KeyLength = 30

// KeyRequest is the body of POST /admin/keys.
type KeyRequest struct {
	Name             string   `json:"name"`
	Role             Role     `json:"role"`
	Space            string   `json:"space,omitzero"`         // that of the key which asks, by default
	Capabilities     []string `json:"capabilities,omitempty"` // that a worker's key may do, or a caller's may ask for
	MayAsk           []string `json:"may_ask,omitempty"`      // that a worker's key may ask for
	ExpiresInSeconds *float64 `json:"expires_in_seconds,omitzero"`
}

// Key describes a key. Secret is shown only when it is made.
type Key struct {
	ID           string   `json:"key_id"`
	Name         string   `json:"name"`
	Role         Role     `json:"role"`
	Space        string   `json:"space,omitzero"`
	Capabilities []string `json:"capabilities,omitempty"`
	MayAsk       []string `json:"may_ask,omitempty"`
	CreatedAt    float64  `json:"created_at"`
	ExpiresAt    float64  `json:"expires_at,omitzero"`
	Secret       string   `json:"key,omitzero"`
}

// KeyName says which key did something, even once the key is gone. It is zero on a bus without keys.
type KeyName struct {
	ID   string `json:"key_id" cbor:"1,keyasint"`
	Name string `json:"name"   cbor:"2,keyasint,omitempty"`
}

// Space is a part of the bus that shares nothing with the rest. The log names it by its ID.
type Space struct {
	Name      string  `json:"name"`
	ID        string  `json:"space_id"`
	CreatedAt float64 `json:"created_at"`
	Deleting  bool    `json:"deleting,omitzero"` // a delete was cut short, and should be sent again
}

// Act is something that an admin did.
type Act struct {
	ID        string  `json:"act_id"            cbor:"1,keyasint"`
	Timestamp float64 `json:"timestamp"         cbor:"2,keyasint"`
	Key       KeyName `json:"key,omitzero"      cbor:"3,keyasint,omitzero"`
	Action    string  `json:"action"            cbor:"4,keyasint"`
	Target    string  `json:"target,omitzero"   cbor:"5,keyasint,omitempty"`
	Detail    JSON    `json:"detail,omitzero"   cbor:"6,keyasint,omitempty"` // what was asked for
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
