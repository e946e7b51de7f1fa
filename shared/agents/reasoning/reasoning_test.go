package reasoning_test

import (
	"errors"
	"testing"

	"factbus/shared/agents/reasoning"
)

func TestReasoningIsRemoved(t *testing.T) {
	for _, text := range []string{
		"<think>\nSix sevens.\n</think>\n\n42",
		"\n<think></think>42",
		"<think> six sevens </think> 42",
		"<think>a</think>\n<think>b</think>42",
		"<think>I must write `</think>` or </think> tags.\n</think>42",
		"<think>A stray ``` and a \"quote</think>42",
		"Six sevens.\n</think>\n\n42",
		"A 6\" pipe, seven times.</think>42",
		"</think>42",
		"<thought>Six sevens.</thought>42",
		"[THINK]Six sevens.[/THINK]42",
		"◁think▷Six sevens.◁/think▷42",
		"<|channel>thought\nSix sevens.<channel|>42",
		"<|channel|>analysis<|message|>Six sevens.<|end|><|start|>assistant<|channel|>final<|message|>42<|return|>",
		"<|channel|>final <|constrain|>json<|message|>42",
		"Six sevens.<|end|><|start|>assistant<|channel|>final<|message|>42",
		"analysisSix sevens.assistantfinal42",
	} {
		if got, err := reasoning.Strip(text); got != "42" || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestAnAnswerAboutTagsIsKept(t *testing.T) {
	for _, answer := range []string{
		"Qwen wraps its reasoning in <think> and </think>.",
		"Cut the text at </think>, and keep the rest.",
		"Cut the text at `</think>`.",
		"It ends with:\n</think>\nand then it answers.",
		"<think> and </think> enclose the reasoning.",
		"</think> is the closing tag.",
		"For example\n```\nHm.\n</think>\nYes\n```",
		"An example.\n<think>\nHm.\n</think>\nYes",
		`{"template": "Hm.</think>Yes"}`,
		`Call split("</think>") on it.`,
		"The <|channel|>final<|message|> marker starts the answer.",
		"analysisResult is a variable.",
	} {
		for _, text := range []string{answer, "<think>Hm.</think>" + answer} {
			if got, err := reasoning.Strip(text); got != answer || err != nil {
				t.Errorf("%q: got %q, %v", text, got, err)
			}
		}
	}
}

func TestReasoningThatNeverEndsIsNoAnswer(t *testing.T) {
	for _, text := range []string{"<think>\nSix", "<think>End with `</think>`, then", "<|channel|>analysis<|message|>Six<|end|>"} {
		if got, err := reasoning.Strip(text); !errors.Is(err, reasoning.ErrNoAnswer) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
