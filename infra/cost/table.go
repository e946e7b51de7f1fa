package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strings"

	"factbus/localstack/stack"
	"factbus/shared/store"
)

// table bills DynamoDB's calls by AWS's published rules. It keeps each item, since a write is also billed by what it replaces.
type table map[string]stack.Item

func size(it stack.Item) (bytes int) {
	for name, value := range it {
		bytes += len(name) + len(value.S) + base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(value.B, "=")))
		if value.N != "" {
			bytes += (len(value.N)+1)/2 + 1
		}
	}
	return bytes
}

func units(bytes, unit int) float64 { return max(1, math.Ceil(float64(bytes)/float64(unit))) }

func readUnits(call *stack.Call) (total float64) {
	var request struct {
		RequestItems map[string]struct{ Keys []stack.Item }
	}
	var response struct {
		Responses map[string][]stack.Item
		Items     []stack.Item
	}
	_, _ = json.Unmarshal(call.Request, &request), json.Unmarshal(call.Response, &response) // a call of another kind reads nothing
	if call.Operation == "Query" {                                                          // an index is read eventually consistent, at half price
		bytes := 0
		for _, it := range response.Items {
			bytes += size(it)
		}
		return units(bytes, 4<<10) / 2
	}
	for name, asked := range request.RequestItems {
		total += float64(len(asked.Keys) - len(response.Responses[name])) // an absent item costs a unit too
		for _, it := range response.Responses[name] {
			total += units(size(it), 4<<10)
		}
	}
	return total
}

// writeUnits bills a write that failed its condition too, though it moves no index.
func (t table) writeUnits(call *stack.Call) (total float64) {
	writes := call.Writes()
	for _, write := range writes {
		key := write.Item.Key() + write.Key.Key()
		total += units(max(size(t[key]), size(write.Item)), 1<<10) * float64(min(len(writes), 2)) // a transaction costs double
		if call.Status == http.StatusOK && !write.IsCheck {
			total += indexUnits(t[key], write.Item)
			t[key] = write.Item
		}
	}
	return total
}

// indexUnits is one for each entry that comes or goes, and so two for one that moves.
func indexUnits(before, after stack.Item) (total float64) {
	for index := range store.IndexCount {
		entryIn := func(it stack.Item) string { return it[fmt.Sprint("p", index)].S + it[fmt.Sprint("s", index)].S }
		for _, entry := range []string{entryIn(before), entryIn(after)} {
			if entry != "" && entryIn(before) != entryIn(after) {
				total++
			}
		}
	}
	return total
}
