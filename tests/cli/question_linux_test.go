package cli_test

import "testing"

func TestAskOnATerminalPutsItsTreesQuestions(t *testing.T) {
	u := newUser(t)
	u.script("seat", `factbus question "Which seat?" --choice window --choice aisle`)
	u.script("trip", `seat=$(factbus ask seat x) && factbus question --approve "Book the $seat?" && echo booked`)
	u.Run("roof\nwindow\nyes\n", "script", "-qec", "factbus ask trip Oslo", "/dev/null").Expect(0, "window|aisle> ", "none of the choices", "Book the window?", "booked")
}
