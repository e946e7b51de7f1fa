package handlers

import (
	"errors"
	"fmt"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

type replyMessage struct {
	Content          protocol.JSON `json:"content"` // text, or a list of parts
	Refusal          string        `json:"refusal"`
	Reasoning        protocol.JSON `json:"reasoning"`
	ReasoningContent protocol.JSON `json:"reasoning_content"`
	ToolCalls        protocol.JSON `json:"tool_calls"`
	FunctionCall     protocol.JSON `json:"function_call"`
}

type contentPart struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
	Thought bool   `json:"thought"`
}

func (c *completion) addMessage(m *replyMessage) error {
	if isSet(m.ToolCalls) || isSet(m.FunctionCall) {
		return errors.New("the model called a tool instead of answering, and --chat has no tools")
	}
	c.refusal.WriteString(m.Refusal)
	c.reasoningApart = c.reasoningApart || isSet(m.Reasoning) || isSet(m.ReasoningContent)
	parts := []protocol.JSON{m.Content}
	if m.Content.Kind() == '[' {
		_ = jsonio.Decode(m.Content, &parts) // it was decoded once already
	}
	for _, part := range parts {
		if err := c.addPart(part); err != nil {
			return err
		}
	}
	if c.text.Len()+c.refusal.Len() > mostOutput {
		return errTooMuchOutput
	}
	return nil
}

func (c *completion) addPart(data protocol.JSON) error {
	var part contentPart
	switch {
	case !isSet(data):
	case jsonio.Decode(data, &part.Text) == nil:
		c.text.WriteString(part.Text)
	case jsonio.Decode(data, &part) != nil:
		return explained(errors.New("the reply's content is neither text nor a list of parts"), data)
	case part.Thought || strings.Contains(part.Type, "thinking") || strings.Contains(part.Type, "reasoning"):
		c.reasoningApart = true
	case part.Type == "text" || part.Type == "output_text" || part.Type == "" && part.Text != "":
		c.text.WriteString(part.Text)
	case part.Type == "refusal":
		c.refusal.WriteString(part.Refusal)
	case part.Type != "reference": // Mistral's citations stand between the parts of a text
		return fmt.Errorf("the reply has a part of type %.50q, and a result holds only text", part.Type)
	}
	return nil
}
