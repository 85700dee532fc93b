package result

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
)

// Many services write an empty list as null, or leave it out. A reply that tells of an error, or has its
// records in another place, lacks them too, and must not pass for an empty list.

// checkMeansNoRecords looks at the objects on the way to records that are null or absent.
func checkMeansNoRecords(body jsontext.Value, pointer string, records place) *toolerr.Error {
	tokens, _ := jsontree.ParsePointer(pointer) // Lint has checked it.
	beside := siblings{scanner: newScanner(body)}
	beside.follow(tokens)

	switch {
	case beside.haveError:
		return toolerr.Violation("there are no records at %q, and the reply has an error", pointer)
	case beside.haveList && records.value == nil:
		return toolerr.Violation("there are no records at %q, but the reply has another list", pointer)
	default:
		return nil
	}
}

// siblings is what stands beside the way to a place.
type siblings struct {
	scanner   *scanner
	haveError bool
	haveList  bool
}

// follow reads the next value.
func (s *siblings) follow(tokens jsontree.Pointer) {
	if len(tokens) == 0 || s.scanner.peek() != jsontext.KindBeginObject {
		s.scanner.read()
		return
	}

	s.scanner.enter()
	for s.scanner.hasChild() {
		key := string(s.scanner.nextToken(jsontext.KindBeginObject, 0))
		if key == tokens[0] {
			s.follow(tokens[1:])
			continue
		}

		namesError := strings.EqualFold(key, "error") || strings.EqualFold(key, "errors")
		value := s.scanner.read()
		if namesError && !saysNothing(value) {
			s.haveError = true
		}
		if value.Kind() == jsontext.KindBeginArray && !isEmpty(value) {
			s.haveList = true
		}
	}
}

// putEmptyList sets the place that a pointer names within an object to [], and makes the way there.
func putEmptyList(object *jsontree.Value, pointer string) {
	tokens, _ := jsontree.ParsePointer(pointer) // Lint has checked it.
	for i, token := range tokens {
		if !object.Is(jsontree.Object) {
			return
		}

		switch {
		case i == len(tokens)-1:
			object.Set(token, jsontree.NewArray())
		case object.Get(token).IsNull():
			object.Set(token, jsontree.NewObject())
		}
		object = object.Get(token)
	}
}
