package stack

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"factbus/infra/template"
)

// log gathers what the functions write, and what their policies refused.
type log struct {
	copy io.Writer

	mu     sync.Mutex
	text   strings.Builder
	denied []string
	closed bool // the functions complain as they are stopped
}

// Log is all that the functions have logged.
func (s *Stack) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

func (l *log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.text.Write(text)
		if l.copy != nil {
			return l.copy.Write(text)
		}
	}
	return len(text), nil
}

func (l *log) deny(function string, access template.Access) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if denial := fmt.Sprintf("template.yaml does not let %s do %s on %s", function, access.Action, access.Resource); !slices.Contains(l.denied, denial) {
		l.denied = append(l.denied, denial)
	}
}

func (l *log) denials() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.denied) == 0 {
		return nil
	}
	return errors.New(strings.Join(l.denied, "\n"))
}

func (l *log) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
}
