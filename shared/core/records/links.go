package records

import (
	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Link numbers a join on the head of each input. So an input can neither end nor be removed
// unaware of its joins, and no index is needed to find them.
func (t *Tx) Link(join *rules.Head, inputs []*rules.Head) {
	for _, input := range inputs {
		link := Links.numbered(input.ID, input.AddJoin())
		t.KnownAbsent(link)
		t.Put(link, &join.ID)
		t.SaveHead(input)
	}
}

// LinksOf returns the keys of an input's links from one place on.
func LinksOf(input *rules.Head, from int) (keys []store.Key) {
	for place := from; place <= input.Joins; place++ {
		keys = append(keys, Links.numbered(input.ID, place))
	}
	return keys
}
