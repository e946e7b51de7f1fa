package rest

import (
	"strconv"

	"factbus/shared/refusal"
)

// parameter parses one of the query's values. An empty one is unset.
func parameter[T any](r request, name, kind string, parse func(string) (T, error)) (value T, err error) {
	text := r.query.Get(name)
	if text == "" {
		return value, nil
	}
	if value, err = parse(text); err != nil {
		return value, refusal.New(refusal.Invalid, "%s must be %s, not %.40q", name, kind, text)
	}
	return value, nil
}

func (r request) number(name string) (float64, error) {
	return parameter(r, name, "a number", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func (r request) boolean(name string) (bool, error) {
	return parameter(r, name, "true or false", strconv.ParseBool)
}

func (r request) whole(name string) (*int, error) {
	return parameter(r, name, "a whole number", func(text string) (*int, error) {
		n, err := strconv.Atoi(text)
		return &n, err
	})
}
