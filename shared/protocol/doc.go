// Package protocol holds what travels between a claw and the bus: Claw Fact
// Bus 2.0.0 and the fields that factbus adds. It holds no rule. Times are Unix
// seconds with a fraction, and a nil pointer means unset.
//
// The types with cbor tags are also stored, so those numbers never change.
package protocol

// Version is the version of Claw Fact Bus that the bus speaks.
const Version = "2.0.0"

// The protocol's limits.
const (
	MaxPayloadBytes = 96 << 10 // so that every event fits API Gateway's 128 KB message
	MaxPayloadDepth = 64
	MaxRequestBytes = 2 << 20
	MaxMessageBytes = 8 << 20  // of a request over MCP or A2A, which carries its files within it
	MaxFrameBytes   = 32 << 10 // API Gateway's limit on a frame from a client
	MaxPageBytes    = 4 << 20  // Lambda answers with 6 MB at most
	MaxNameBytes    = 256
	MaxTextBytes    = 2 << 10
	MaxListItems    = 32
	MaxGlobBytes    = 512 // in one list of patterns, counted from the first wildcard of each
	MaxResults      = 20
	MaxDepth        = 16
	MaxVotes        = 256
	MaxKeptAttempts = 10
	MaxHeld         = 10_000 // a claw's claims share one record, which DynamoDB holds to 400 KB
	MaxBatch        = 100
	MaxQueryLimit   = 1000
	MaxCatchUp      = 100
	MaxWaitSeconds  = 20
	MaxLeaseSeconds = 86_400
)
