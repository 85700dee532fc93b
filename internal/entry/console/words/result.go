package words

import (
	"regexp"
	"slices"

	"toolgate/internal/contract"
)

// PassesWholeReply reports whether a contract lists no fields, or one that names no member, such as "" or "/{*}".
func PassesWholeReply(c *contract.Contract) bool {
	fields := c.Operation.Result.Fields
	return len(fields) == 0 || slices.ContainsFunc(fields, onlyWildcards.MatchString)
}

var onlyWildcards = regexp.MustCompile(`^(/\*|/\{\*\})*$`)

// fields returns nil if they hold nothing back.
func fields(c *contract.Contract) []string {
	if PassesWholeReply(c) {
		return nil
	}
	return c.Operation.Result.Fields
}

// result starts with the sentence that leads to Operation.Fields.
func result(c *contract.Contract) []Sentence {
	rules := &c.Operation.Result
	var sentences []Sentence
	addIf := func(condition bool, s Sentence) {
		if condition {
			sentences = append(sentences, s)
		}
	}

	isWhole := PassesWholeReply(c)
	addIf(isWhole, caution("The whole reply, whatever the upstream puts in it."))
	addIf(!isWhole, say("Only these fields of the reply, each with all that it holds:"))
	addIf(c.Service.IsMCP(), say("The reply is the tool's structured content, or else its text."))
	addIf(c.Service.IsMCP() && !rules.ReadsJSON() && !rules.Slices(),
		caution("Also the result's other content, such as images and files."))
	addIf(rules.Select != "", say("Of those that the argument %s offers, only the ones asked for.", rules.Select))
	addIf(len(rules.Headers) > 0, say("The reply's header ").thenList(rules.Headers, "and").then("."))
	addIf(rules.Lookup, say("Whether a record exists, if the upstream does not find it."))
	if rules.Page != nil {
		sentences = append(sentences, paging(rules.Page))
	}
	return append(sentences, failures(rules), limits(c))
}

// paging says where the next page's position comes from, since that reaches the model whatever the fields say.
func paging(page *contract.Page) Sentence {
	s := say("One page at a time. To ask for the next, it gets ")
	if page.Style == contract.PageLink {
		s = s.then("the %s of the URL in ", page.Argument)
	}
	switch {
	case page.Last != nil:
		return s.then("the last record's value at %s.", *page.Last)
	case page.NextHeader != "":
		return s.then("the header %s.", page.NextHeader)
	case page.Next != "":
		return s.then("the reply's value at %s.", page.Next)
	case page.Style == contract.PageLink:
		return s.then("the header %s.", "Link")
	default:
		return s.then("a number that the gateway counts.")
	}
}

func failures(rules *contract.Result) Sentence {
	switch {
	case rules.Error != nil && *rules.Error == "":
		return say("Of an error, its message.")
	case rules.Error != nil:
		return say("Of an error, the message at %s.", *rules.Error)
	case len(rules.Fields) == 0:
		return say("Of an error, the start of its text.")
	default:
		return say("Of an error, none of the upstream's words.")
	}
}

func limits(c *contract.Contract) Sentence {
	const kibibyte = 1 << 10
	rules := &c.Operation.Result

	size := Count(c.MaxBytes(), "byte")
	if c.MaxBytes()%kibibyte == 0 {
		size = Number(c.MaxBytes()/kibibyte) + " KiB"
	}
	text := "At most " + size
	if rules.MaxRecords > 0 {
		text += " and " + Count(rules.MaxRecords, "record")
	}
	if rules.MaxText > 0 {
		text += ", with each text cut to " + Count(rules.MaxText, "character")
	}
	if rules.Fresh != nil {
		text += ", and no older than " + Count(rules.Fresh.MaxAgeS, "second")
	}
	return say(text + ".")
}
