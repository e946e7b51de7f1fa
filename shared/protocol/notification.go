package protocol

// NotificationType says what a notification is about.
type NotificationType string

// The types of notification.
const (
	QuestionsAsked NotificationType = "questions.asked"
	FactsDied      NotificationType = "facts.died"
)

// NotificationTypes lists them.
var NotificationTypes = []NotificationType{QuestionsAsked, FactsDied}

// Notification is what the bus posts to a webhook. Type, Timestamp and Data are as Standard Webhooks has them, and the rest is for chat services.
type Notification struct {
	Type      NotificationType `json:"type"`
	Timestamp string           `json:"timestamp"`
	Data      Notified         `json:"data"`

	Text            string `json:"text"`    // Slack and Mattermost show this
	Content         string `json:"content"` // and Discord this
	AllowedMentions struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
}

// Notified names all the facts of a notification, and describes the first few.
type Notified struct {
	Space   string      `json:"space,omitzero"`
	FactIDs []string    `json:"fact_ids"`
	Facts   []FactBrief `json:"facts"`
}

// FactBrief is what a notification says of a fact.
type FactBrief struct {
	ID         string    `json:"fact_id"`
	Type       string    `json:"fact_type"`
	Text       string    `json:"text"` // the start of the question, or the last error
	Question   *Question `json:"question,omitzero"`
	DeadReason Reason    `json:"dead_reason,omitzero"`
}

// Webhook answers GET /admin/webhook. It never holds the URL.
type Webhook struct {
	Secret    string  `json:"signing_secret"`
	Waiting   int     `json:"waiting"` // facts that have yet to be posted, counted up to 10,000
	LastSent  float64 `json:"last_sent_at,omitzero"`
	LastError string  `json:"last_error,omitzero"` // of a post that is being tried again
}
