package main

import (
	"fmt"
	"regexp"
	"slices"
)

// A peer is a column of a table.
type peer struct {
	name    string
	measure func(shape) float64
	skips   func(shape) bool // nil if it takes every shape
}

// A cell names one figure of a table.
type cell struct {
	shape shape
	peer  string
}

// A table holds the figures of some peers under some loads. The first peer is compared with each of the others.
type table struct {
	shapes  []shape
	peers   []peer
	figures map[cell]float64
}

// compare measures the cells that the flags pick. All of them take turns, so rows can be compared as well as columns.
func compare(shapes []shape, peers ...peer) table {
	t := table{
		shapes:  slices.DeleteFunc(slices.Clone(shapes), func(s shape) bool { return !picks(*onlyRows, s.String()) }),
		peers:   slices.DeleteFunc(slices.Clone(peers), func(p peer) bool { return !picks(*onlyPeers, p.name) }),
		figures: map[cell]float64{},
	}
	var cells []cell
	var measures []func() float64
	for _, s := range t.shapes {
		for _, p := range t.peers {
			if p.skips == nil || !p.skips(s) {
				cells = append(cells, cell{s, p.name})
				measures = append(measures, func() float64 { return p.measure(s) })
			}
		}
	}
	for i, figure := range inTurns(measures...) {
		t.figures[cells[i]] = figure
	}
	return t
}

func picks(pattern, name string) bool {
	return must(regexp.Compile("(?i)" + pattern)).MatchString(name)
}

// derive makes a table of some of the rows, with figures that are worked out from this one's.
func (t table) derive(keep func(shape) bool, figure func(cell) float64) table {
	derived := table{peers: t.peers, figures: map[cell]float64{}}
	derived.shapes = slices.DeleteFunc(slices.Clone(t.shapes), func(s shape) bool { return !keep(s) })
	for c := range t.figures {
		if keep(c.shape) {
			derived.figures[c] = figure(c)
		}
	}
	return derived
}

func (t table) print(title string, decimals int) {
	if len(t.figures) == 0 {
		return
	}
	fmt.Printf("\n%-48s", title)
	for _, p := range t.peers {
		fmt.Printf(" %12s", p.name)
	}
	for _, p := range t.peers[1:] {
		fmt.Printf(" %14s", "÷ "+p.name)
	}
	for _, s := range t.shapes {
		fmt.Printf("\n%-48s", s)
		for _, p := range t.peers {
			fmt.Printf(" %12s", quotient(t.figures[cell{s, p.name}], 1, decimals))
		}
		for _, p := range t.peers[1:] {
			fmt.Printf(" %14s", quotient(t.figures[cell{s, t.peers[0].name}], t.figures[cell{s, p.name}], 2))
		}
	}
	fmt.Println()
}

// quotient is a dash where a figure was not measured.
func quotient(a, b float64, decimals int) string {
	if a == 0 || b == 0 {
		return "-"
	}
	return fmt.Sprintf("%.*f", decimals, a/b)
}
