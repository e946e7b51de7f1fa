package plan

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// jsonReader turns valid JSON into YAML's nodes, so that one set of checks serves both formats.
// The YAML parser will not do, as it refuses some of JSON's escapes.
type jsonReader struct {
	*json.Decoder
	text []byte
	read int
	line int // 0 if lines are not counted
}

// jsonNode numbers lines from firstLine, or not at all if that is 0.
func jsonNode(valid []byte, firstLine int) *yaml.Node {
	r := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(valid)), text: valid, line: firstLine}
	r.UseNumber()
	return r.node()
}

func (r *jsonReader) node() *yaml.Node {
	token, _ := r.Token() // the text is valid
	if end := int(r.InputOffset()); r.line > 0 {
		r.line, r.read = r.line+bytes.Count(r.text[r.read:end], []byte("\n")), end
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		if node.Kind = yaml.SequenceNode; token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.More() {
			node.Content = append(node.Content, r.node())
		}
		_, _ = r.Token() // the closing bracket
	case string:
		node.Tag, node.Value = "!!str", token
	case nil:
		node.Tag, node.Value = "!!null", "null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node
}
