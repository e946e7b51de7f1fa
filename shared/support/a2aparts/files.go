package a2aparts

import (
	"mime"
	"path"
	"strconv"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// File is a part that has its bytes within it.
type File struct {
	Name, MediaType string
	Data            []byte
}

// TakeFiles parts the files from the rest, which is never empty. Each gets a name of its own, whatever its sender called it.
func TakeFiles(parts a2a.ContentParts) (rest a2a.ContentParts, files []File) {
	var folder payload.Folder
	for i, p := range parts {
		data, isFile := p.Content.(a2a.Raw)
		if !isFile {
			rest = append(rest, p)
			continue
		}
		named := folder.Add(protocol.File{Name: SafeName(p.Filename, p.MediaType), Digest: protocol.Digest{SHA256: strconv.Itoa(i)}})
		files = append(files, File{named[0].Name, bareType(p.MediaType), data})
	}
	if len(rest) == 0 {
		rest = a2a.ContentParts{a2a.NewTextPart("")}
	}
	return rest, files
}

// SafeName returns a name that stays within a folder.
func SafeName(name, mediaType string) string {
	if payload.CheckFileName(name) == nil {
		return name
	}
	if base := path.Base(strings.ReplaceAll(name, `\`, "/")); payload.CheckFileName(base) == nil {
		return base
	}
	if extensions, _ := mime.ExtensionsByType(mediaType); len(extensions) > 0 {
		return "file" + extensions[len(extensions)-1]
	}
	return "file"
}

// bareType returns "" for a type that the bytes tell better: none, a broken one, or text, whose encoding must be checked.
func bareType(mediaType string) string {
	kind, _, err := mime.ParseMediaType(mediaType)
	if err != nil || !strings.Contains(kind, "/") || kind == protocol.BinaryType || strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") {
		return ""
	}
	return kind
}

// FilePart returns a part for a file, with its bytes or its URL as the content.
func FilePart(file protocol.File, content a2a.PartContent) *a2a.Part {
	kind := file.BareType()
	return &a2a.Part{Content: content, Filename: file.Name, MediaType: kind}
}

// WithFiles adds the parts of files to those of a payload, which is left out if it is only an empty text.
func WithFiles(parts, files a2a.ContentParts) a2a.ContentParts {
	if len(files) > 0 && len(parts) == 1 && parts[0].Content == a2a.Text("") {
		return files
	}
	return append(parts, files...)
}
