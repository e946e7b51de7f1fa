package batch

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// CSV makes an item of each row that is not blank: an object of strings, under the names in the first row.
// A delimiter of 0 stands for the one that the first row uses.
func CSV(from io.Reader, delimiter rune) Source {
	return func(yield func(Item, error) bool) {
		text := withoutBOM(from)
		start, _ := text.Peek(text.Size()) // an error comes again with the next read
		first, _, _ := strings.Cut(strings.TrimLeft(string(start), " \r\n"), "\n")
		rows := csv.NewReader(text)
		rows.FieldsPerRecord = -1
		var err error
		if rows.Comma = delimiter; delimiter == 0 {
			if rows.Comma, err = delimiterIn(first); err != nil {
				yield(Item{}, err)
				return
			}
		}
		rows.TrimLeadingSpace = !unicode.IsSpace(rows.Comma) && strings.Contains(first, string(rows.Comma)+" ") // as people type it
		var names header
		for {
			row, err := rows.Read()
			if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
				err = onLine(wrong.StartLine, fmt.Errorf(`%w; put such a field in quotes, and write each quote in it as ""`, wrong.Err))
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Item{}, err)
				}
				return
			}
			var item Item
			item.Line, _ = rows.FieldPos(0)
			switch err = checkText(strings.Join(row, " ")); {
			case err != nil:
			case !slices.ContainsFunc(row, isFilled):
				continue
			case names == nil:
				if names, err = newHeader(row); err == nil {
					continue
				}
			default:
				item.Input, err = names.object(row)
			}
			if !yield(item, onLine(item.Line, err)) || err != nil {
				return
			}
		}
	}
}

// delimiterIn looks at what is outside quotes in the first line.
func delimiterIn(first string) (rune, error) {
	var found []rune
	quoted := false
	for _, r := range first {
		if quoted = quoted != (r == '"'); !quoted && strings.ContainsRune(",;\t|", r) && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	if len(found) > 1 {
		return 0, cmp.Or(onLine(1, checkLine(strings.TrimRight(first, "\r"))), fmt.Errorf("the first row holds both %q and %q; name the one that parts its columns with --delimiter", found[0], found[1]))
	}
	return append(found, ',')[0], nil
}

func isFilled(field string) bool { return strings.TrimSpace(field) != "" }

// header names the columns. One that has no name must be empty, as those are that a spreadsheet adds.
type header []string

func newHeader(row []string) (header, error) {
	for i, name := range row {
		if err := checkLine(name); err != nil {
			return nil, err
		}
		if row[i] = strings.TrimSpace(name); row[i] != "" && slices.Contains(row[:i], row[i]) {
			return nil, fmt.Errorf("two columns have the name %.60q; the first row must name each differently", row[i])
		}
	}
	return row, nil
}

// object keeps the columns in their order.
func (h header) object(row []string) (protocol.JSON, error) {
	object := []byte("{")
	for i := range max(len(h), len(row)) {
		switch named := i < len(h) && h[i] != ""; {
		case named && i >= len(row):
			return nil, fmt.Errorf("it has %d fields, and so none for the column %.60q", len(row), h[i])
		case named:
			object = fmt.Appendf(object, "%s:%s,", jsonio.Encode(h[i]), jsonio.Encode(row[i]))
		case i < len(row) && isFilled(row[i]):
			return nil, fmt.Errorf("field %d, %.60q, has no name in the first row, %.80q; that row must name each column, and a field that holds the delimiter needs quotes", i+1, row[i], strings.Join(h, ","))
		}
	}
	return append(object[:len(object)-1], '}'), nil
}
