package derive

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
)

// spot is a place in the reply, with what its value is to the record.
type spot struct {
	at jsontree.Pointer
	// called is the name of the member, or of the collection, that leads here.
	called name
	// level is 0 for a record, 1 for an object within it, and so on.
	level int
	// wildcardRun counts the wildcards at the end of at.
	wildcardRun int
	// isPayload is whether the value is the answer itself, with at most an envelope around it.
	isPayload bool
	// isAttributes is whether it holds the members of the record around it.
	isAttributes bool
	// isCredential is whether the value lies in a record that is a key, a token or a secret.
	isCredential bool
	// hasSalt is whether the object here has a salt.
	hasSalt bool
}

// inside returns the spot of each element of an array, or of each member of a map.
func (s spot) inside(token string) spot {
	s.at = s.at.Child(token)
	s.wildcardRun++
	return s
}

// below returns the spot of a member. What a wrapper holds counts as the object's own.
func (s spot) below(f field, isWrapper bool) spot {
	child := spot{at: s.at.Child(f.key), called: f.name, level: s.level + 1, isCredential: s.isCredential}
	if isWrapper {
		child.level = s.level
		child.isAttributes = f.is(attributeNames)
		child.isPayload = s.isPayload && f.is(wrapperNames)
		child.called = s.called.unlessTold(f.name)
	}
	return child
}

// hides reports whether a member of the object at this spot may be a secret.
func (s spot) hides(f field, record subject) bool {
	isCardNumber := f.joined == "number" && record.is("card")
	// Such a name is the content of a credential, unless it is an envelope with the record in it.
	isContent := s.isCredential && f.is(contentOfSecret) && f.shape.Members == nil
	isPasswordHash := f.joined == "hash" && s.hasSalt
	return isCardNumber || isPasswordHash || isContent || f.isSecret
}

// literalsOf returns the segments of a path that are no variables.
func literalsOf(path string) []string {
	path, _, _ = strings.Cut(path, "?")
	return slices.DeleteFunc(strings.Split(path, "/"), func(segment string) bool {
		return segment == "" || strings.HasPrefix(segment, "{")
	})
}

// rootSpot returns the spot of a whole reply, which is named by the last word of its path.
func rootSpot(path string) spot {
	root := spot{isPayload: true}
	for _, literal := range literalsOf(path) {
		root.called = newName(literal)
		// What follows, as in /api-keys/{id}/rotate, is still about the credential.
		root.isCredential = root.isCredential || root.called.hasSecretStem()
	}
	return root
}
