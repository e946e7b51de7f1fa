package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

const (
	// MostDescribed is how many of a notification's facts it describes.
	MostDescribed = 5
	// quotedBytes is shared among them, so that a message stays within Discord's 2,000 characters.
	quotedBytes = 1200
)

// Notification returns the body of a post. ids has all its facts, and first those that it describes.
func Notification(kind protocol.NotificationType, space string, ids []string, first []Fact, now Time) []byte {
	n := protocol.Notification{
		Type: kind, Timestamp: time.UnixMicro(int64(now)).UTC().Format(time.RFC3339), Data: protocol.Notified{Space: space, FactIDs: ids},
	}
	what, command, describe := "dead letter", "dead-letters", describeDeath
	if kind == protocol.QuestionsAsked {
		what, command, describe = "question", "inbox", describeQuestion
	}
	if len(ids) > 1 {
		what += "s"
	}
	if space != "" {
		what += " in `" + space + "`"
	}
	lines := []string{fmt.Sprintf("factbus: %d new %s", len(ids), what)}
	for _, f := range first {
		brief := protocol.FactBrief{ID: f.ID, Type: f.Type, Text: f.LastError, Question: f.Question, DeadReason: f.Reason}
		if f.IsQuestion() {
			brief.Text = payload.Shorten(protocol.MaxTextBytes, payload.Text(f.Payload))
		}
		n.Data.Facts, lines = append(n.Data.Facts, brief), append(lines, "• "+describe(brief, quotedBytes/len(first)))
	}
	if more := len(ids) - len(first); more > 0 {
		lines = append(lines, fmt.Sprintf("…and %d more; see `factbus %s`", more, command))
	}
	n.Text = strings.Join(lines, "\n")
	n.Content = n.Text
	return jsonio.Encode(n)
}

func describeQuestion(f protocol.FactBrief, room int) string {
	answer := "TEXT"
	if q := cmp.Or(f.Question, new(protocol.Question)); q.Approval {
		answer = "yes|no"
	} else if len(q.Choices) > 0 {
		answer = strings.Join(q.Choices, "|")
	}
	return fmt.Sprintf("`%s`\n  `factbus answer %s %s`", inert(f.Text, room*3/4), f.ID, inert(answer, room/4))
}

func describeDeath(f protocol.FactBrief, room int) string {
	line := fmt.Sprintf("`%s` `%s` `%s`", f.ID, inert(f.Type, room/4), f.DeadReason)
	if f.Text != "" {
		line += "\n  `" + inert(f.Text, room*3/4) + "`"
	}
	return line
}

var (
	// These would end a code span, escape its end, or begin one of Slack's mentions or links.
	lookalikes = strings.NewReplacer("`", "ˋ", `\`, "∖", "<", "‹", ">", "›")
	// Some services find mentions and addresses even in a code span. A space of no width hides them.
	startOfLink = regexp.MustCompile(`([@.:])([\pL/])`)
)

// inert makes an agent's text fit to stand in a code span, as one line that no chat service acts on.
func inert(text string, room int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	line := startOfLink.ReplaceAllString(lookalikes.Replace(strings.Join(words, " ")), "$1\u200b$2")
	return cmp.Or(payload.Shorten(room, line), "…")
}
