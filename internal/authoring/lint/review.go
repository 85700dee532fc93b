package lint

import (
	"regexp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// These match a name in lower case, without separators.
var (
	identityName   = regexp.MustCompile(`^x?((tenant|user|org|organi[sz]ation|account|caller|actor)id|tenant|user|roles?|onbehalfof|isadmin)$`)
	credentialName = regexp.MustCompile(`^x?((access|auth|api|bearer)?token|apikey)$`)
	pagingName     = regexp.MustCompile(`^(offset|skip|cursor|page|pagetoken|pagesize|perpage|limit|startingafter)$`)
)

func squeeze(name string) string { return strings.ReplaceAll(contract.FoldName(name), "_", "") }

// checkReview points at what a reviewer would ask about.
func (r *Report) checkReview(c *contract.Compiled, op jsontree.Pointer) {
	isList := slices.Contains(strings.Split(c.Operation.ID, "_"), "list")
	for _, name := range c.Arguments {
		p, _ := c.Param(name)
		switch at, wire := op.Child("input_schema", "properties", name), squeeze(p.Name); {
		case identityName.MatchString(wire):
			r.warn(at, "%q looks like identity, and the model chooses it: if it says who is calling, inject it instead", name)
		case credentialName.MatchString(wire) && p.In != contract.InPath:
			r.warn(at, "%q looks like a credential, and the model would hold it: if so, move it to auth", name)
		case pagingName.MatchString(wire):
			isList = true
		}
	}
	res := &c.Operation.Result
	isList = isList || res.Records != nil && !res.Lookup
	if isList && res.Page == nil && res.MaxRecords != 1 && c.Effect() == contract.ReadOnly {
		r.warn(op, "this looks like a list, but has no result.page: the model may take one page for the whole")
	}
}
