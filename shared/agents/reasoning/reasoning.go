// Package reasoning separates a model's answer from the reasoning that a server left in the same text.
//
// Reasoning comes before the answer, so only the start of a text is ever removed. A tag in code, in quotes
// or in the middle of a sentence is being talked about, and stays.
package reasoning

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// ErrNoAnswer says that a text stops before its reasoning does.
var ErrNoAnswer = errors.New("its reasoning never ends, so it holds no answer")

// Strip returns the answer in a text. A text without reasoning is returned as it is.
func Strip(text string) (string, error) {
	if answer, err := StripOpened(text); err != nil || answer != text || json.Valid([]byte(text)) {
		return answer, err
	}
	// Many chat templates put the opening tag in the prompt, so that only the closing one is in the text.
	for at, tag := range unquotedTags(text) {
		if opens(tag) {
			break
		}
		if !isMention(text, at, tag) {
			return trimStart(text[at+len(tag):]), nil
		}
	}
	return text, nil
}

// StripOpened removes only reasoning that the text itself opens. It suits a server that sent the reasoning in another field.
func StripOpened(text string) (string, error) {
	if answer, isHarmony, err := finalChannel(trimStart(text)); isHarmony {
		return answer, err
	}
	for {
		inside, closer, found := cutOpener(trimStart(text))
		if !found {
			return text, nil
		}
		at := findCloser(inside, closer)
		if at < 0 {
			return "", ErrNoAnswer
		}
		text = trimStart(inside[at+len(closer):])
	}
}

// HasTag reports whether a text holds a tag of reasoning outside code and quotes.
func HasTag(text string) bool {
	for range unquotedTags(text) {
		return true
	}
	return false
}

func trimStart(text string) string { return strings.TrimLeft(text, "\uFEFF \t\r\n") }

// Harmony is the format of gpt-oss: a series of channels, of which "final" is the answer.
var (
	harmonyStart = regexp.MustCompile(`^(<\|start\|>assistant)?<\|channel\|>\w`)
	harmonyFinal = regexp.MustCompile(`(?s)<\|channel\|>final\s*(?:<\|constrain\|>\s*\w+\s*)?<\|message\|>(.*?)(?:<\|return\|>|<\|end\|>)?\s*$`)
	// A server that drops special tokens leaves the channels' names run together with their text.
	harmonyBare = regexp.MustCompile(`(?s)^analysis\S.*?assistantfinal(.*)`)
)

func finalChannel(text string) (answer string, isHarmony bool, _ error) {
	if bare := harmonyBare.FindStringSubmatch(text); bare != nil {
		return trimStart(bare[1]), true, nil
	}
	if !harmonyStart.MatchString(text) {
		return "", false, nil
	}
	final := harmonyFinal.FindStringSubmatch(text)
	if final == nil {
		return "", true, ErrNoAnswer
	}
	return final[1], true, nil
}
