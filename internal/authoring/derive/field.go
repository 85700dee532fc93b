package derive

import "slices"

// field is a member of an object, ready to be judged.
type field struct {
	name
	// key is the name as the reply spells it.
	key string
	// shape is flat.
	shape    *Shape
	required bool
	isSecret bool
}

func newField(key string, shape *Shape) field {
	f := field{name: newName(key), key: key, shape: shape.flat()}
	f.isSecret = f.mayBeSecret()
	return f
}

// allFields returns the members of a flat shape, in a slice that the caller may change.
func (s *Shape) allFields() []field {
	if s.judged == nil {
		for _, member := range s.Members {
			f := newField(member.Name, member.Shape)
			f.required = member.Required
			s.judged = append(s.judged, f)
		}
	}
	return slices.Clone(s.judged)
}

// fields is allFields without those that only an example has, where a schema claims to list them all.
func (s *Shape) fields() []field {
	declared := slices.DeleteFunc(s.allFields(), func(f field) bool {
		return f.shape.IsSample
	})
	isDescribed := len(declared) > 0 || s.Others != nil
	if s.IsSample || s.IsOpen || !isDescribed {
		return s.allFields()
	}
	return declared
}
