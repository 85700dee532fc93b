package derive

import (
	"slices"

	"toolgate/internal/contract"
)

// addList lists what is kept of a reply that is a list: its records, and then its envelope. root is the spot
// of the whole reply. shown holds the places in the envelope that tell the model how long the list is.
func (l *allowlist) addList(root spot, reply *Shape, records *list, shown []*sign) {
	each := root
	each.at = records.at.Child(contract.EveryElement)
	each.called = root.called.unlessTold(records.called)
	each.isCredential = root.isCredential || records.called.hasSecretStem()
	if records.record.holdsSecret() || (records.record.may(Scalar) && records.called.namesSecret()) {
		l.omitted.secrets = append(l.omitted.secrets, records.at)
	} else {
		l.addValue(each, records.record)
	}

	// The envelope's texts come once, and so count for little.
	recordTexts := l.texts
	l.addEnvelope(root, reply, records, shown)
	l.texts = recordTexts
}

func (l *allowlist) addEnvelope(root spot, reply *Shape, records *list, shown []*sign) {
	for _, s := range shown {
		l.add(s.at)
	}

	object := reply
	for depth, key := range records.at {
		beside := slices.DeleteFunc(object.fields(), func(f field) bool {
			return f.key == key || f.isAboutPages()
		})
		if len(beside) > 0 {
			l.addObject(spot{at: records.at[:depth], isCredential: root.isCredential}, object, beside)
		}
		object = object.member(key)
	}
}

// isAboutPages reports whether a member of an envelope says where the page lies. The gateway says that better.
func (f field) isAboutPages() bool {
	isFigure := f.has(pagingWords) && !f.shape.is(Array)
	return isFigure || f.is(pagingParts) || f.isLink() || f.joined == "number"
}
