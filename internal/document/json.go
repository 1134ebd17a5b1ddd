package document

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"

	"github.com/kubequantity/kubequantity/internal/fieldschema"
)

// Kubernetes accepts duplicate keys and invalid UTF-8. jsontext rejects nesting past 10,000 levels, as Kubernetes does.
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// JSONReader decodes the fields of a schema from a stream of JSON. The zero value is ready for Reset.
type JSONReader struct {
	jsontext.Decoder
	// MaxValues, if set, limits the number of values retained from one stream.
	MaxValues int
	builder   builder
	// base is added to every offset.
	base int
}

// Reset starts a new stream, and invalidates the nodes read so far. A *bytes.Buffer is read without copying.
func (r *JSONReader) Reset(stream io.Reader) {
	r.Decoder.Reset(stream, jsonOptions...)
	r.builder.reset()
	r.base = 0
}

// ReadJSON reads the schema's fields from one JSON value.
func ReadJSON(data []byte, fieldSchema *fieldschema.Schema) (*Node, error) {
	return ReadJSONAt(data, 0, len(data), fieldSchema)
}

// ReadJSONAt is ReadJSON for the value at data[start:end], with offsets that count from the start of data.
func ReadJSONAt(data []byte, start, end int, fieldSchema *fieldschema.Schema) (*Node, error) {
	var reader JSONReader
	reader.Reset(bytes.NewBuffer(data[start:end:end]))
	reader.base = start
	root, err := reader.Read(fieldSchema)
	if err != nil {
		return nil, err
	}
	return root, reader.End()
}

// End reports an error unless the stream has ended.
func (r *JSONReader) End() error {
	_, err := r.ReadToken()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err == nil {
		return errors.New("more follows the JSON value")
	}
	return err
}

// Read reads the schema's fields from the next value.
func (r *JSONReader) Read(fieldSchema *fieldschema.Schema) (*Node, error) {
	root := &Node{Schema: fieldSchema}
	if err := r.read(root); err != nil {
		return nil, err
	}
	return setParent(root), nil
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The decoder has checked the syntax. What remains is invalid UTF-8, which is replaced.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}

func (r *JSONReader) read(node *Node) error {
	next, field := r.PeekKind(), node.Schema
	switch {
	case next == '{' && (field.Members != nil || field.Others != nil || field.Match != nil):
		node.Kind = Object
		return r.readChildren(node, '}')
	case next == '[' && field.Items != nil:
		node.Kind = List
		return r.readChildren(node, ']')
	}
	raw, err := r.ReadValue()
	if err != nil || field.Class == fieldschema.Intermediate {
		return err
	}
	node.End = r.offset()
	node.Start = node.End - len(raw)
	switch next {
	case '{':
		node.Kind = Object
	case '[':
		node.Kind = List
	case '"':
		node.Kind, node.Text = String, string(unquote(raw))
	case '0':
		node.Kind, node.Text = Number, string(raw)
	case 'n':
		node.Kind, node.Text = Null, "null"
	default:
		node.Kind, node.Text = Bool, string(raw)
	}
	return nil
}

func (r *JSONReader) readChildren(node *Node, closing jsontext.Kind) error {
	if _, err := r.ReadToken(); err != nil {
		return err
	}
	node.Start = r.offset() - 1
	mark := r.builder.open(node)
	for index := 0; r.PeekKind() != closing; index++ {
		if err := r.readChild(node, mark, index); err != nil {
			return err
		}
	}
	r.builder.close(node, mark)
	_, err := r.ReadToken()
	node.End = r.offset()
	return err
}

func (r *JSONReader) readChild(parent *Node, mark, index int) error {
	key, field := "", parent.Schema.Items
	if parent.Kind == Object {
		quoted, err := r.ReadValue()
		if err != nil {
			return err
		}
		name := unquote(quoted)
		var isMember bool
		field, isMember = parent.Schema.Members[string(name)]
		isSearched := !isMember && (parent.Schema.Match != nil || parent.Schema.Others != nil)
		if field == nil && !isSearched {
			return r.Skip() // Most keys are skipped, without allocating a string.
		}
		if key = string(name); isSearched {
			field = parent.Schema.MatchKey(key)
		}
	}
	if !r.builder.follows(field, len(key)) || r.builder.skipsIdentifier(parent, mark, field) {
		return r.Skip()
	}
	child := Node{Key: key, Index: index, Schema: field}
	if err := r.read(&child); err != nil {
		return err
	}
	r.builder.add(parent.Kind, mark, &child)
	if r.MaxValues > 0 && r.builder.added > r.MaxValues {
		return fmt.Errorf("the object is past the limit of %d values in and around its quantities", r.MaxValues)
	}
	return nil
}

func (r *JSONReader) offset() int { return r.base + int(r.InputOffset()) }
