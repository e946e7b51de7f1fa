package protocol

// LimitRequest is the body of PUT /admin/limits/{capability}. A field that is unset stays as it is, and 0 lifts a limit.
type LimitRequest struct {
	Rate        *float64 `json:"starts_per_second,omitzero"`
	Concurrency *int     `json:"concurrency,omitzero"`
	PerGroup    *int     `json:"concurrency_per_group,omitzero"`
	Paused      *bool    `json:"paused,omitzero"`

	TokensPerMinute *int `json:"tokens_per_minute,omitzero"`
	TokensPerDay    *int `json:"tokens_per_day,omitzero"`
}

// Limit is what holds back the tasks that need a capability, across the whole fleet. Zero means no limit.
type Limit struct {
	Capability  string  `json:"capability"`
	Rate        float64 `json:"starts_per_second"`
	Concurrency int     `json:"concurrency"`
	PerGroup    int     `json:"concurrency_per_group"`
	Paused      bool    `json:"paused"`
	Running     int     `json:"running"` // counted only under a concurrency

	TokensPerMinute int `json:"tokens_per_minute,omitzero"`
	TokensPerDay    int `json:"tokens_per_day,omitzero"`
}
