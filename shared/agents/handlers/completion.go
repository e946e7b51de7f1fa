package handlers

import (
	"errors"
	"io"
	"strings"

	"factbus/shared/agents/blame"
	"factbus/shared/agents/reasoning"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

var errReported = errors.New("the server reported an error")

func reported(said []byte) error { return blame.Reported(explained(errReported, said), said) }

// completionBody is a whole chat completion, or one event of a stream.
type completionBody struct {
	Object  string        `json:"object"` // vLLM may send an error's members at the top, with "error" here
	Error   protocol.JSON `json:"error"`
	Choices []choice      `json:"choices"`
	Model   protocol.JSON `json:"model"`
	Usage   protocol.JSON `json:"usage"`
}

type choice struct {
	Index        int           `json:"index"`
	Message      *replyMessage `json:"message"`
	Delta        *replyMessage `json:"delta"`
	FinishReason string        `json:"finish_reason"`
	Error        protocol.JSON `json:"error"`
}

// completion is what a server has sent of its reply so far.
type completion struct {
	text, refusal  strings.Builder
	reasoningApart bool // the server has separated the reasoning itself
	finished       bool
	reasonedFirst  bool // the text began with reasoning that no tag opened
	// spoiled is why the reply is no answer. The rest is still read, since its usage comes last.
	spoiled error

	model string
	usage protocol.Usage

	stream io.Writer // for the answer as it comes; nil if nobody wants it
	filter reasoning.Filter
}

// add takes in a whole completion, or else one event of a stream.
func (c *completion) add(data []byte, streamed bool) error {
	var body completionBody
	err := jsonio.Decode(data, &body)
	if usage, _ := readUsage(body.Usage); usage != (protocol.Usage{}) { // some servers send the sum so far with each event
		c.usage = usage
		_ = jsonio.Decode(body.Model, &c.model) // or it is the one that was asked for
	}
	switch {
	case isSet(body.Error):
		return body.failure(body.Error, streamed)
	case body.Object == "error":
		return reported(data)
	case err != nil, len(body.Choices) == 0 && !streamed: // a stream has events of usage alone
		return explained(errors.New("the answer is not a whole chat completion"), data)
	}
	for _, choice := range body.Choices {
		switch {
		case choice.Index != 0 && streamed:
		case isSet(choice.Error):
			return body.failure(choice.Error, streamed)
		case c.spoiled != nil:
		default:
			if c.spoiled = c.addChoice(choice, streamed); errors.Is(c.spoiled, errTooMuchOutput) {
				return c.spoiled
			}
			return nil
		}
	}
	return nil
}

// failure takes an error beside a whole completion's text for a reply that stopped short, since the model did answer.
func (b completionBody) failure(said protocol.JSON, streamed bool) error {
	if !streamed && len(b.Choices) > 0 && b.Choices[0].Message != nil && isSet(b.Choices[0].Message.Content) {
		return explained(errReported, said)
	}
	return reported(said)
}

func (c *completion) addChoice(choice choice, streamed bool) (err error) {
	switch {
	case streamed && choice.Delta != nil:
		err = c.addMessage(choice.Delta)
	case choice.Message != nil:
		c.text.Reset() // a message holds all of the text, even in a stream
		err = c.addMessage(choice.Message)
	}
	if err != nil {
		return err
	}
	c.finished = c.finished || choice.FinishReason != ""
	if err := checkStop(choice.FinishReason); err != nil {
		return explained(err, []byte(c.refusal.String()))
	}
	return nil
}

func (c *completion) answer() (string, error) {
	switch {
	case c.refusal.Len() > 0:
		return "", explained(errors.New("the model refused"), []byte(c.refusal.String()))
	case c.reasoningApart:
		return answerIn(c.text.String(), reasoning.StripOpened)
	}
	answer, err := answerIn(c.text.String(), reasoning.Strip)
	opened, _ := reasoning.StripOpened(c.text.String())
	c.reasonedFirst = err == nil && answer != opened
	return answer, err
}
