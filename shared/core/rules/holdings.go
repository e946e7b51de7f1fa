package rules

import (
	"slices"

	"factbus/shared/protocol"
)

// Holdings are the tasks that take up a claw's slots, or a limit's places.
type Holdings struct {
	Held IDs `cbor:"1,keyasint,omitempty"`
	// Marks has a byte for each: its depth, hasSubtasks and holderWaits. Format 1 stored none, which stands for zeroes.
	Marks []byte `cbor:"8,keyasint,omitempty"`
}

const hasSubtasks, holderWaits = 0x80, 0x40

// Mark is what Holdings keep of a task besides its id.
func (h *Head) Mark() byte {
	mark := byte(h.Depth)
	if h.HasSubtasks {
		mark |= hasSubtasks
	}
	if h.HolderWaits() {
		mark |= holderWaits
	}
	return mark
}

// hold adds a task, or brings its mark up to date.
func (h *Holdings) hold(task *Head) {
	h.drop(task.ID)
	h.Held, h.Marks = h.Held+IDs(task.ID), append(h.Marks, task.Mark())
}

func (h *Holdings) waiting() (count int) {
	for _, mark := range h.Marks {
		if mark&holderWaits != 0 {
			count++
		}
	}
	return count
}

// Busy is how many places are taken.
func (h *Holdings) Busy() int { return h.Held.Len() - min(h.waiting(), mostWaiting) }

func (h *Holdings) drop(id string) {
	h.Marks = append(h.Marks, make([]byte, h.Held.Len()-len(h.Marks))...)
	if i := h.Held.place(id); i >= 0 {
		h.Held, h.Marks = h.Held.without(id), slices.Delete(h.Marks, i, i+1)
	}
}

// HasParents reports whether some task that is held may be waiting for a subtask.
func (h *Holdings) HasParents() bool {
	return slices.ContainsFunc(h.Marks, func(mark byte) bool { return mark&hasSubtasks != 0 })
}

// Waits reports whether a task that is held has an unfinished subtask.
type Waits func(id string) bool

// Admits reports whether a task may start, given so many places.
//
// A parent that has an unfinished subtask, and whose place is not free already, lends it, but only to a task that lies deeper in its own tree.
// So the deepest waiting task on the bus can always start once those that run have ended, which rules out a deadlock.
// And no more tasks are held at one depth than there are places, which bounds how many a worker keeps.
func (h *Holdings) Admits(task *Head, places int, waits Waits) bool {
	short, freed := h.Busy()-places+1, 0
	for i, mark := range h.Marks {
		if short <= 0 {
			break
		}
		if mark&holderWaits != 0 && freed < mostWaiting {
			freed++
		} else if mark&hasSubtasks != 0 && int(mark&^(hasSubtasks|holderWaits)) < task.Depth {
			if id := string(h.Held[i*protocol.IDLength:][:protocol.IDLength]); id == task.Parent || waits(id) {
				short--
			}
		}
	}
	return short <= 0
}
