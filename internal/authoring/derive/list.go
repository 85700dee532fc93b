package derive

import (
	"slices"
	"strings"
)

var unpagedSwitches = setOf(`unpaged pagination paginate paginated nopaging`)

// addList derives the rules for a reply that is a list, and returns its allowlist.
func (c *Contract) addList(op *Operation, records *list, arguments arguments) *allowlist {
	reply := op.Reply.flat()
	finder := pageFinder{
		arguments:   arguments,
		signs:       findSigns(reply),
		headers:     op.Headers,
		description: op.Description,
		isWrite:     op.IsWrite,
		record:      records.record,
		envelope:    reply.allFields(),
	}
	c.Result.Records = new(records.at.String())
	c.hasNoRecord = records.record.isUnknown()
	c.addPage(op, finder.find())

	allowed := &allowlist{detail: listedRecord}
	root := rootSpot(op.Path)
	allowed.addRecords(root, records)
	allowed.addEnvelope(root, reply, records, finder.signs.shown(c.Result.Page != nil))

	perPage := unpagedRecords
	size := arguments.sizeFor(c.Result.Page)
	if fitting, ok := allowed.fittingPage(size); ok && c.Result.Page != nil {
		perPage = fitting
		c.Changes = append(c.Changes, sizeChange(size, fitting)...)
	}
	c.Result.MaxText = allowed.fittingText(listTextLimits, perPage)

	// The gateway refuses a page that is over its limit, which such a switch would ask for.
	canLiftLimit := slices.ContainsFunc(arguments, func(a *argument) bool {
		return a.is(unpagedSwitches) && a.takes("boolean")
	})
	if c.Result.Page != nil && size != nil && !canLiftLimit {
		c.Result.Page.LimitArgument = size.Name
	}
	return allowed
}

func (c *Contract) addPage(op *Operation, found paging) {
	needed := slices.IndexFunc(found.changes, func(change Change) bool {
		return change.IsNeeded
	})
	switch {
	case op.KeepsArguments && needed >= 0:
		c.remark("No page rule yet: first " + found.changes[needed].String() + ".")
		return
	case found.rule == nil && found.remark != "":
		c.remark("No page rule: " + found.remark + ". The model may take one page for the whole list.")
	case found.remark != "":
		c.remark("Check the page rule: " + found.remark + ".")
	}
	c.Result.Page = found.rule
	c.Changes = found.changes
}

// isDeclaredAsOne reports whether a collection's reply is described by the schema of one of its records, as
// some generators do unless they are told otherwise.
func isDeclaredAsOne(op *Operation, arguments arguments) bool {
	reply := op.Reply.flat()
	isRecord := reply.is(Object) && reply.member("id") != nil && !reply.IsSample
	isCollection := !op.IsWrite && !strings.HasSuffix(op.Path, "}")
	return isRecord && isCollection && arguments.counts() && arguments.size() != nil
}

// remarkOnPosition explains why an operation that seems to page has no records.
func (c *Contract) remarkOnPosition(op *Operation, arguments arguments) {
	// A write that returns no list may take such an argument for what it changes.
	mayBeList := !op.IsWrite || op.Reply.flat().holdsLists()
	takesPosition := arguments.takesPosition() || arguments.holderOfPosition() != nil
	if takesPosition && mayBeList {
		c.remark("No page rule: an argument chooses a page, but it is not known of which list in the reply.")
	}
}
