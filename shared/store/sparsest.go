package store

import (
	"context"
	"iter"
)

// WalkSparsest is Walk for a caller that wants only the hits which all the choices share. They must sort alike.
// For each page it looks at every choice, and takes the one that gets furthest. So it yields no more than the smallest holds.
func WalkSparsest(ctx context.Context, s Store, size int, choices ...[]Range) iter.Seq2[[]Hit, error] {
	if len(choices) == 1 {
		return Walk(ctx, s, size, choices[0]...)
	}
	return func(yield func([]Hit, error) bool) {
		for size, past := min(size, largestPage), ""; ; size = min(2*size, largestPage) {
			page, err := furthestPage(ctx, s, size, past, choices)
			if len(page) == 0 && err == nil || !yield(page, err) || len(page) < size {
				return
			}
			past = page[size-1].Sort
		}
	}
}

func furthestPage(ctx context.Context, s Store, size int, past string, choices [][]Range) (furthest []Hit, _ error) {
	for _, choice := range choices {
		rest := make([]Range, len(choice))
		for i, r := range choice {
			rest[i] = r.Past(past)
		}
		open, err := openCursors(ctx, s, size, rest)
		if err != nil {
			return nil, err
		}
		page, err := open.take(ctx, s, size)
		if len(page) < size {
			return page, err
		}
		if furthest == nil || choice[0].Compare(page[size-1], furthest[size-1]) > 0 {
			furthest = page
		}
	}
	return furthest, nil
}
