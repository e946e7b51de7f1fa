package mcpbus

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A file is a resource. Many hosts show a model no resource, so fact_bus_query reads one too.
const (
	uriScheme   = "factbus:"
	uriTemplate = uriScheme + "///facts/{fact_id}/files/{blob_id}"
)

type fileBrief struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Size      int64  `json:"size"`
	URI       string `json:"uri"`
}

func uriOf(file protocol.File) string { return uriScheme + "//" + file.Path() }

func filesOf(f *protocol.Fact) (files []fileBrief) {
	for _, file := range f.Attachments() {
		files = append(files, fileBrief{file.Name, file.MediaType, file.Size, uriOf(file)})
	}
	return files
}

func (c caller) fileAt(uri string) (protocol.File, error) {
	factID, _, _ := strings.Cut(strings.TrimPrefix(uri, uriScheme+"///facts/"), "/")
	f, err := c.as.Fact(c.ctx, factID, 0)
	if err != nil && refusal.CodeOf(err) != refusal.NotFound {
		return protocol.File{}, err
	}
	for _, file := range cmp.Or(f, new(protocol.Fact)).Attachments() {
		if uriOf(file) == uri {
			return file, nil
		}
	}
	return protocol.File{}, refusal.New(refusal.NotFound, "there is no file at %.100q; use a uri from a fact's files", uri)
}

func (c caller) readFile(uri string) (*mcp.ResourceContents, error) {
	file, err := c.fileAt(uri)
	if err != nil {
		return nil, err
	}
	if file.Size > c.as.MostInAnAnswer() {
		return nil, refusal.New(refusal.TooLarge, "file %q is %d bytes, too many for a message; GET %s, below the bus's URL", file.Name, file.Size, file.Path())
	}
	data, err := c.as.ReadFile(c.ctx, file)
	read := &mcp.ResourceContents{URI: uri, Blob: data}
	if read.MIMEType = file.BareType(); file.IsText() && utf8.Valid(data) && len(data) > 0 {
		read.Text, read.Blob = string(data), nil
	}
	return read, err
}

func (c caller) readResource(_ protocol.JSON, uri string) (*mcp.ReadResourceResult, error) {
	read, err := c.readFile(uri)
	switch {
	case refusal.CodeOf(err) == refusal.NotFound:
		return nil, mcp.ResourceNotFoundError(uri)
	case err != nil:
		return nil, c.bus.Refuse(c.ctx, "a resource", err)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{read}}, nil
}

// fileContent is a file in the form that a host passes on to its model.
func (c caller) fileContent(uri string) (mcp.Content, error) {
	switch read, err := c.readFile(uri); {
	case err != nil:
		return nil, err
	case read.Blob == nil:
		return &mcp.TextContent{Text: read.Text}, nil
	case strings.HasPrefix(read.MIMEType, "image/"):
		return &mcp.ImageContent{Data: read.Blob, MIMEType: read.MIMEType}, nil
	default:
		return &mcp.EmbeddedResource{Resource: read}, nil
	}
}

// whole returns a fact with all of a long payload while there is room, which it uses up. Otherwise that stays among its files.
func (c caller) whole(f *protocol.Fact, room *int64) (*protocol.Fact, error) {
	if f.PayloadFile == nil || f.PayloadFile.Size > *room {
		return f, nil
	}
	*room -= f.PayloadFile.Size
	return c.as.WholePayload(c.ctx, f)
}
