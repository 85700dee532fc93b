package derive

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/lazy"
)

// A sample is read as a stream, and all the elements of an array go into one shape. So its shape is small
// however long the reply is, and these limits bound it for a reply in which no two places are alike.
const (
	maxSampleDepth  = 10
	maxSamplePlaces = 20_000
	// maxSampleMembers is how many names an object may have before it is taken for a map.
	maxSampleMembers = 400
	// maxSampleText bounds the names and the examples that are kept, in bytes.
	maxSampleText = 1024
)

// ErrNotJSON is the error for a sample that is not JSON.
var ErrNotJSON = errors.New("the reply is not JSON")

var errTooVaried = fmt.Errorf("the reply has more than %d different places", maxSamplePlaces)

// Sample returns the shape of one reply. A place that holds one of the secrets is marked as a secret.
func Sample(body []byte, secrets ...string) (*Shape, error) {
	options := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	if !jsontext.Value(body).IsValid(options...) {
		return nil, ErrNotJSON
	}

	s := sampler{decoder: jsontext.NewDecoder(bytes.NewBuffer(body), options...), secrets: secrets}
	root := s.newTally()
	s.read(root, 0)
	if s.places > maxSamplePlaces {
		return nil, errTooVaried
	}
	return root.finish(), nil
}

// sampler reads JSON that is known to be valid, which is why it looks at no error.
type sampler struct {
	decoder *jsontext.Decoder
	secrets []string
	places  int
}

// tally gathers the values at one place.
type tally struct {
	shape Shape
	// values counts them, and objects those that were objects.
	values  int
	objects int

	element *tally
	names   []string
	members map[string]*tally
	// others takes the members whose names are too many, too long or themselves secrets.
	others *tally
}

func (s *sampler) newTally() *tally {
	s.places++
	return &tally{shape: Shape{IsSample: true}}
}

// read adds the next value to a tally.
func (s *sampler) read(t *tally, depth int) {
	t.values++
	if depth > maxSampleDepth || s.places > maxSamplePlaces {
		t.shape.Kinds = Anything
		_ = s.decoder.SkipValue()
		return
	}

	token, _ := s.decoder.ReadToken()
	switch token.Kind() {
	case jsontext.KindBeginObject:
		s.readMembers(t, depth)
	case jsontext.KindBeginArray:
		s.readElements(t, depth)
	case jsontext.KindString:
		s.noteText(&t.shape, token.String())
	case jsontext.KindNumber:
		t.shape.Kinds |= Number
		t.shape.Example = token.String()
	case jsontext.KindNull:
		t.shape.Kinds |= Null
	default:
		t.shape.Kinds |= Boolean
		t.shape.Example = token.String()
	}
}

func (s *sampler) noteText(shape *Shape, text string) {
	shape.Kinds |= Text
	shape.Longest = max(shape.Longest, len(text))
	shape.IsSecret = shape.IsSecret || isSecretValue(text, s.secrets)
	if shape.Example == "" {
		shape.Example = text
	}
}

func (s *sampler) readElements(t *tally, depth int) {
	t.shape.Kinds |= Array
	for s.decoder.PeekKind() != jsontext.KindEndArray {
		if t.element == nil {
			t.element = s.newTally()
		}
		s.read(t.element, depth+1)
	}
	_, _ = s.decoder.ReadToken()
}

func (s *sampler) readMembers(t *tally, depth int) {
	t.shape.Kinds |= Object
	t.objects++
	for s.decoder.PeekKind() != jsontext.KindEndObject {
		name, _ := s.decoder.ReadToken()
		s.read(s.memberTally(t, name.String()), depth+1)
	}
	_, _ = s.decoder.ReadToken()
}

func (s *sampler) memberTally(t *tally, name string) *tally {
	if known := t.members[name]; known != nil {
		return known
	}

	isSecret := isSecretValue(name, s.secrets)
	if len(t.names) == maxSampleMembers || len(name) > maxSampleText || isSecret {
		if t.others == nil {
			t.others = s.newTally()
		}
		t.others.shape.IsSecret = t.others.shape.IsSecret || isSecret
		return t.others
	}

	if t.members == nil {
		t.members = map[string]*tally{}
	}
	t.names = append(t.names, name)
	t.members[name] = s.newTally()
	return t.members[name]
}

// finish returns the shape of all that was read. It is nil for a nil tally.
func (t *tally) finish() *Shape {
	if t == nil {
		return nil
	}

	shape := &t.shape
	shape.Element = t.element.finish()
	others := []*Shape{t.others.finish()}
	isMap := t.isMap()
	for _, name := range t.names {
		member := t.members[name]
		memberShape := member.finish()
		if isMap || dataName().MatchString(name) {
			memberShape.IsSecret = memberShape.IsSecret || newField(name, memberShape).isSecret
			others = append(others, memberShape)
			continue
		}
		shape.Members = append(shape.Members, Member{
			Name:     name,
			Shape:    memberShape,
			Required: member.values >= t.objects,
		})
	}
	shape.Others = AnyOf(others...)
	return shape
}

// dataName matches the name of a member that is itself data: a number, a date, an id, an address or a path.
var dataName = lazy.Regexp(`^[0-9]+$|([0-9].*){4}|.@.+\.|^/`)

// minAlikeMembers is how many members with the same names inside make their parent a map.
const minAlikeMembers = 5

// isMap reports whether the objects that were read have names that are data, whatever those look like.
func (t *tally) isMap() bool {
	if len(t.names) == maxSampleMembers {
		return true
	}
	if len(t.names) < minAlikeMembers {
		return false
	}

	// A set of links is alike too, but its names have a meaning.
	first := t.members[t.names[0]].names
	if len(first) < 2 || slices.Contains(first, "href") {
		return false
	}
	for _, member := range t.members {
		if !slices.Equal(member.names, first) {
			return false
		}
	}
	return true
}
