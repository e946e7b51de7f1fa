package batch

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

// heldBytes bounds the lines that wait in memory.
const heldBytes = 1 << 20

// A sorter writes lines in the order of their places. Once many wait behind a slow one they wait on the disk,
// so one item that takes a day neither stops the others nor fills the memory.
type sorter struct {
	out   *bufio.Writer
	added chan struct{}

	mu   sync.Mutex
	held map[int][]byte
	size int
	// index has the offset and the length in spilled of each place's line, or zeroes.
	spilled, index scratch
	end            int64
}

const entrySize = 16

func newSorter(to io.Writer) (_ *sorter, err error) {
	s := &sorter{out: bufio.NewWriterSize(to, 64<<10), added: make(chan struct{}, 1), held: map[int][]byte{}}
	if s.spilled, err = newScratch(); err == nil {
		s.index, err = newScratch()
	}
	return s, err
}

func (s *sorter) close() {
	s.spilled.remove()
	s.index.remove()
}

func (s *sorter) put(place int, line []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer nudge(s.added)
	if s.size+len(line) <= heldBytes {
		s.held[place], s.size = line, s.size+len(line)
		return nil
	}
	if _, err := s.spilled.WriteAt(line, s.end); err != nil {
		return err
	}
	entry := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(s.end)), uint64(len(line)))
	s.end += int64(len(line))
	_, err := s.index.WriteAt(entry, int64(place)*entrySize)
	return err
}

// take returns no bytes if the line has yet to come.
func (s *sorter) take(place int) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if line := s.held[place]; line != nil || s.end == 0 {
		delete(s.held, place)
		s.size -= len(line)
		return line, nil
	}
	var entry [entrySize]byte
	if _, err := s.index.ReadAt(entry[:], int64(place)*entrySize); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	line := make([]byte, binary.BigEndian.Uint64(entry[8:]))
	_, err := s.spilled.ReadAt(line, int64(binary.BigEndian.Uint64(entry[:8])))
	return line, err
}

// drain writes so many lines, and flushes whenever it has to wait for one.
func (s *sorter) drain(ctx context.Context, count int) error {
	for place := 0; place < count; {
		line, err := s.take(place)
		if err == nil && len(line) > 0 {
			_, err = s.out.Write(line)
			place++
		} else if err == nil {
			err = s.flushAndWait(ctx)
		}
		if err != nil {
			return err
		}
	}
	return s.out.Flush()
}

func (s *sorter) flushAndWait(ctx context.Context) error {
	if err := s.out.Flush(); err != nil {
		return err
	}
	select {
	case <-s.added:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
