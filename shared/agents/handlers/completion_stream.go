package handlers

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
)

// mostStream bounds a stream, which spends some hundred bytes on each token. It is read event by event, and never held.
const mostStream = 256 << 20

var streamStart = regexp.MustCompile(`^\x{FEFF}?\s*(data|event|id|retry|error)?:`)

// read returns a model's answer. It goes by the body alone, since some servers stream unasked and mislabel it.
func (c *completion) read(body io.Reader) (string, error) {
	buffered := bufio.NewReader(body)
	start, err := buffered.Peek(16)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", cutShort(err)
	}
	if streamStart.Match(start) {
		err = c.readStream(buffered)
	} else {
		err = c.readWhole(buffered)
	}
	if err = cmp.Or(c.spoiled, err); err != nil {
		return "", err
	}
	return c.answer()
}

func (c *completion) readWhole(body io.Reader) error {
	data, err := readOutput(body)
	if err != nil {
		return err
	}
	return c.add(data, false)
}

// readStream reads server-sent events. Only a finish_reason shows that the model ended, since a proxy may add [DONE] to a broken stream.
func (c *completion) readStream(body io.Reader) error {
	limited := &io.LimitedReader{R: body, N: mostStream}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, mostOutput)
	for more := true; more; {
		var e event
		more = e.read(lines)
		data := bytes.TrimSpace(e.data)
		switch {
		case len(e.data) > mostOutput || errors.Is(lines.Err(), bufio.ErrTooLong) || limited.N == 0:
			return errTooMuchOutput
		case !more && lines.Err() != nil && !c.finished:
			return cutShort(lines.Err())
		case e.isError:
			return reported(data)
		case string(data) == "[DONE]":
			more = false
		case len(data) > 0:
			if err := c.add(data, true); err != nil {
				return err
			}
			c.passOn()
		}
	}
	if !c.finished {
		return errors.New("the stream was cut short: it ended with no finish_reason")
	}
	return nil
}

// passOn streams what is new of the answer.
func (c *completion) passOn() {
	if c.stream != nil && c.spoiled == nil {
		c.filter.Opened = c.filter.Opened && !c.reasoningApart
		_, _ = io.WriteString(c.stream, c.filter.Next(c.text.String())) // a task takes all
	}
}

type event struct {
	data    []byte
	isError bool
}

// read takes the lines up to the next empty one, and reports whether more may follow.
func (e *event) read(lines *bufio.Scanner) bool {
	for len(e.data) <= mostOutput && lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		if len(line) == 0 {
			return true
		}
		switch name, value, _ := bytes.Cut(line, []byte(":")); string(name) {
		case "data":
			e.data = append(append(e.data, value...), '\n')
		case "event":
			e.isError = string(bytes.TrimSpace(value)) == "error"
		case "error": // llama.cpp's own field
			e.isError, e.data = true, append(e.data, value...)
		}
	}
	return false
}
