package protocol

import "strings"

// ClaimRequest is the body of POST /facts/{id}/claim.
type ClaimRequest struct {
	Credentials
	LeaseSeconds *float64 `json:"lease_seconds,omitzero"`
}

// NextRequest is the body of POST /claims/next.
type NextRequest struct {
	ClaimRequest
	WaitSeconds float64 `json:"wait_seconds,omitzero"`
}

// Next answers a NextRequest that found work.
type Next struct {
	Fact *Fact `json:"fact"`
}

// Hold names a claim, and is the body of POST /facts/{id}/release.
// With Attempt set, the request is refused unless that attempt is the current one.
type Hold struct {
	Credentials
	Attempt *int `json:"attempt,omitzero"`
	// Usage goes with the request that ends the attempt. It is counted once, and even if the claim was lost.
	Usage Usage `json:"usage,omitzero"`
}

// ResolveRequest is the body of POST /facts/{id}/resolve.
type ResolveRequest struct {
	Hold
	Results []Draft `json:"result_facts,omitzero"`
	// WantsNext asks for a worker's next task in the answer.
	WantsNext bool `json:"next,omitzero"`
}

// RequestType is the usual type of a task for a capability.
func RequestType(capability string) string { return capability + ".request" }

// ResultType is the type that our workers give the result of a task. The task's is cut if both would not fit.
func ResultType(taskType string) string {
	const suffix = ".result"
	return strings.ToValidUTF8(taskType[:min(len(taskType), MaxNameBytes-len(suffix))], "") + suffix
}

// RenewRequest is the body of POST /facts/{id}/renew.
type RenewRequest struct {
	Hold
	LeaseSeconds *float64 `json:"lease_seconds,omitzero"`
	Progress     string   `json:"progress,omitzero"`
	Chunks       []Chunk  `json:"chunks,omitzero"`
	// Sequence rises with each renewal of an attempt that has chunks, so that a repeat adds nothing.
	Sequence int `json:"sequence,omitzero"`
}

// FailRequest is the body of POST /facts/{id}/fail.
type FailRequest struct {
	Hold
	Error             string   `json:"error,omitzero"`
	Outcome           Outcome  `json:"outcome,omitzero"` // Failed by default
	RetryAfterSeconds *float64 `json:"retry_after_seconds,omitzero"`
	// BackEndWorks goes with Unavailable. It says that the back end answers other requests, so that this task may be what breaks it.
	BackEndWorks bool `json:"back_end_works,omitzero"`
}

// Receipt answers a write on a fact. Each route fills the fields that concern it.
type Receipt struct {
	Success        bool        `json:"success"`
	FactID         string      `json:"fact_id"`
	State          State       `json:"state,omitzero"`
	ClaimedBy      string      `json:"claimed_by,omitzero"`
	Attempt        int         `json:"attempt,omitzero"`
	LeaseExpiresAt float64     `json:"lease_expires_at,omitzero"`
	AlreadyHeld    bool        `json:"already_held,omitzero"` // the claw held the fact before this claim
	ResultIDs      []string    `json:"result_fact_ids,omitzero"`
	Trust          Trust       `json:"epistemic_state,omitzero"`
	Next           *Assignment `json:"next,omitzero"`
	// Waits says that the holder is taken to wait. WaitedSeconds is how long it has, in all of this attempt.
	Waits         bool    `json:"waits,omitzero"`
	WaitedSeconds float64 `json:"waited_seconds,omitzero"`
	// RestSeconds is how long the worker is given nothing. It then sends the frame "ready".
	RestSeconds float64 `json:"rest_seconds,omitzero"`
}

// Assignment is a task that the bus has claimed for a worker. It may come twice, and is started once for each attempt.
type Assignment struct {
	Fact *Fact `json:"fact"`
	// StartAfterSeconds is how long the worker must wait first, to keep to a rate.
	StartAfterSeconds float64 `json:"start_after_seconds,omitzero"`
	// Borrowed says that it has the slot of a task that waits, and so runs beside that.
	Borrowed bool `json:"borrowed,omitzero"`
}

// BatchRequest is the body of POST /batch.
type BatchRequest struct {
	Requests []BatchItem `json:"requests"`
}

// BatchItem is one POST within a batch.
type BatchItem struct {
	Path string `json:"path"`
	Body JSON   `json:"body"`
}

// BatchResponse answers a BatchRequest, in the order asked.
type BatchResponse struct {
	Responses []BatchAnswer `json:"responses"`
}

// BatchAnswer is what one BatchItem would have been answered alone.
type BatchAnswer struct {
	Status int  `json:"status"`
	Body   JSON `json:"body"`
}
