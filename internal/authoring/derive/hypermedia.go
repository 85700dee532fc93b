package derive

import "strings"

// Hypermedia is for programs that follow it. A model cannot, and in some APIs it is most of a reply.

var (
	linkWords = setOf(`url urls uri uris href link links self permalink`)
	// plumbingNames are for the protocol, and say nothing of the record.
	plumbingNames = setOf(`nodeid gravatarid etag managedfields selflink`)
	// browserLinks lead to the record's page, which a model can hand to a person.
	browserLinks = setOf(`htmlurl weburl permalink webviewlink htmllink browserurl`)
	// machineLinks hold the words of links that are of no use to a person.
	machineLinks = setOf(`self href uri uris links urls api avatar icon favicon gravatar`)
)

// fewLinks is how many links a record can have before they are taken for navigation.
const fewLinks = 3

func (f field) isLink() bool {
	return f.endsIn(linkWords) && !f.shape.is(Boolean|Number)
}

// isPlumbing reports whether a member is an annotation such as @context or $schema, or is of that kind.
func (f field) isPlumbing() bool {
	isAnnotation := strings.ContainsAny(f.key, "@$") && f.joined != "id"
	return isAnnotation || f.is(plumbingNames) || f.shape.Format == "byte" || f.shape.Format == "binary"
}

// linkPolicy decides which of one object's links are content, as the url of a bookmark is.
type linkPolicy struct {
	// links counts those that could be content.
	links int
	// hasSecret is whether the object has a secret, which its links may hold too, as a webhook's does.
	hasSecret bool
	isListed  bool
	isNested  bool
}

func (p linkPolicy) keeps(link field) bool {
	switch {
	case p.isNested:
		return false
	case link.is(browserLinks) && !p.isListed:
		return true
	case p.hasSecret || link.has(machineLinks) || !link.isSimple():
		return false
	case p.links == 1:
		return true
	case link.joined == "url" || link.is(browserLinks):
		return false
	case p.isListed:
		return p.links < fewLinks
	default:
		return p.links <= fewLinks
	}
}
