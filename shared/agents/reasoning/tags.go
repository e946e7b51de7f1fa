package reasoning

import (
	"iter"
	"regexp"
	"strings"
)

// closers has the closing tag for each opening one.
var closers = map[string]string{
	"<think>":           "</think>", // DeepSeek, Qwen and most others
	"<thinking>":        "</thinking>",
	"<thought>":         "</thought>", // Gemini
	"<reasoning>":       "</reasoning>",
	"<seed:think>":      "</seed:think>",
	"<mm:think>":        "</mm:think>", // MiniMax
	"[THINK]":           "[/THINK]",    // Mistral
	"◁think▷":           "◁/think▷",    // Kimi
	"<|channel>thought": "<channel|>",  // Gemma

	"<|channel|>analysis": "<|start|>assistant<|channel|>final<|message|>", // gpt-oss
}

// quoteOrTag matches a code block, inline code, a quoted string, or else a tag, which is its only group.
// It passes over an escaped quote, or each would start another search to the end of its line.
var quoteOrTag = func() *regexp.Regexp {
	var tags []string
	for opener, closer := range closers {
		tags = append(tags, regexp.QuoteMeta(opener), regexp.QuoteMeta(closer))
	}
	return regexp.MustCompile("(?s:```.*?```)|`[^`\n]+`|" + `\B"(?:[^"\\\n]|\\.)*"|\\["\\]|(` + strings.Join(tags, "|") + ")")
}()

// These match the words before and after a tag that is part of a sentence.
var (
	sentenceBefore = regexp.MustCompile(`([\pL\pN,] +|:\s*|\s['(“‘*]+)$`)
	sentenceAfter  = regexp.MustCompile(`^ (and|or|is|tags?|tokens?|blocks?|marks|opens|closes|starts|ends)\b`)
)

func opens(tag string) bool { return closers[tag] != "" }

// unquotedTags yields each tag outside code and quotes, with its offset.
func unquotedTags(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for from := 0; ; {
			match := quoteOrTag.FindStringSubmatchIndex(text[from:])
			if match == nil || match[2] >= 0 && !yield(from+match[2], text[from+match[2]:from+match[3]]) {
				return
			}
			from += match[1]
		}
	}
}

func isMention(text string, at int, tag string) bool {
	const nearby = 16
	return sentenceBefore.MatchString(text[max(at-nearby, 0):at]) || sentenceAfter.MatchString(text[at+len(tag):])
}

func cutOpener(text string) (rest, closer string, found bool) {
	for opener, closer := range closers {
		if rest, found := strings.CutPrefix(text, opener); found && !sentenceAfter.MatchString(rest) {
			return rest, closer, true
		}
	}
	return "", "", false
}

// findCloser returns where reasoning that was opened ends, or -1. Reasoning may itself mention its closing tag.
func findCloser(text, closer string) int {
	first := strings.Index(text, closer)
	for at, tag := range unquotedTags(text) {
		if tag == closer && !isMention(text, at, tag) {
			return at
		}
	}
	if first > 0 && text[first-1] == '`' {
		return -1
	}
	return first // a stray quote or an unfinished sentence hid it
}
