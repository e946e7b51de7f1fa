package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printable keeps others' text from driving the terminal. Lines and tabs stay.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// oneLine is printable text in at most so many characters.
func oneLine(text string, most int) string {
	var line []rune
	for word := range strings.FieldsSeq(text) { // a payload is long, and only its start is needed
		if len(line) > most {
			break
		}
		if len(line) > 0 {
			line = append(line, ' ')
		}
		line = append(line, []rune(printable(fmt.Sprintf("%.*s", most+1, word)))...)
	}
	if len(line) > most {
		return string(line[:most-1]) + "…"
	}
	return string(line)
}

// statusLine is one line of a terminal that is written over. Elsewhere it writes nothing.
type statusLine struct{ out io.Writer }

func (s statusLine) show(text string) {
	if file, ok := s.out.(*os.File); ok && isTerminal(file) {
		width, _, _ := term.GetSize(int(file.Fd())) // 0 if it is not known
		fmt.Fprint(file, "\r\x1b[K", oneLine(text, max(cmp.Or(width, 80)-1, 1)))
	}
}

func (s statusLine) clear() { s.show("") }

// note writes a line that stays, on a terminal or not.
func (s statusLine) note(text string) {
	s.clear()
	fmt.Fprintln(s.out, oneLine(text, 400))
}
