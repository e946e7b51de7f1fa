package mcpbus

import (
	"cmp"
	"fmt"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// draft is a protocol.Draft whose files come within it.
type draft struct {
	protocol.Draft
	Files []fileArgument `json:"files"`
}

// A fileArgument has one of Text, Blob and URI.
type fileArgument struct {
	Name string  `json:"name"`
	Text *string `json:"text"`
	Blob *[]byte `json:"blob"`
	URI  string  `json:"uri"`
}

// store uploads a draft's files, and a payload that is too long for a fact.
func (c caller) store(d draft) (protocol.Draft, error) {

	for i, given := range d.Files {
		file, err := c.storeFile(given)
		if err != nil {
			return d.Draft, refusal.Within(fmt.Sprintf("files[%d]", i), err)
		}
		d.Draft.Files = append(d.Draft.Files, file)
	}
	return c.as.Spill(c.ctx, d.WithChosenTTL())
}

func (c caller) storeFile(given fileArgument) (protocol.File, error) {
	switch hasText, hasBlob, hasURI := given.Text != nil, given.Blob != nil, given.URI != ""; {
	case hasText && !hasBlob && !hasURI:
		return c.as.StoreFile(c.ctx, given.Name, "", []byte(*given.Text))
	case hasBlob && !hasText && !hasURI:
		return c.as.StoreFile(c.ctx, given.Name, "", *given.Blob)
	case hasURI && !hasText && !hasBlob:
		file, err := c.fileAt(given.URI)
		file.Name = cmp.Or(given.Name, file.Name)
		return file, err
	}
	return protocol.File{}, refusal.New(refusal.Invalid, "a file needs exactly one of text, blob and uri")
}
