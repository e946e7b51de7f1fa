package reasoning

import (
	"strings"
	"testing"
)

func TestAFilterPassesTheAnswerHoweverTheTextIsCut(t *testing.T) {
	for _, c := range []struct {
		text, want string
		opened     bool
	}{
		{text: "Plain words, and a < b.", want: "Plain words, and a < b."},
		{text: "analysis shows it", want: "analysis shows it"},
		{text: "\n<think>secret</think>\n\nThe answer.", want: "The answer."},
		{text: "[THINK]secret[/THINK]<think>secret</think>42", want: "42"},
		{text: "<think>\nI end with \"</think>\" secret, or `</think>` secret.\n</think>\n42", want: "42"},
		{text: "<think>\n```\n</think>\nsecret\n```\n</think>\n42", want: "42"},
		{text: "<think>So.</think> tags are secret.\n</think>\n42", want: "42"},
		{text: "<think>secret, and no end"},
		{text: "<|channel|>analysis<|message|>secret<|end|><|start|>assistant<|channel|>final<|message|>42<|return|>"},
		{text: "analysisWe think secret.assistantfinal42"},
		{text: "secret\n</think>\n42", want: "42", opened: true},
		{text: "<think>secret</think>42", want: "42", opened: true},
	} {
		for size := 1; size <= len(c.text); size++ {
			filter, got := Filter{Opened: c.opened}, ""
			for end := size; end < len(c.text)+size; end += size {
				got += filter.Next(c.text[:min(end, len(c.text))])
			}
			if whole, _ := Strip(c.text); got != c.want || !strings.HasPrefix(whole, got) {
				t.Fatalf("%q in pieces of %d gave %q, want %q, which starts %q", c.text, size, got, c.want, whole)
			}
		}
	}
}
