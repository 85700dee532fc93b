package lint

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// These match a wire name as withoutSeparators returns it.
var (
	identityName = lazy.Regexp(
		`^x?((tenant|user|org|organi[sz]ation|account|caller|actor)id|tenant|user|roles?|onbehalfof|isadmin)$`)
	credentialName = lazy.Regexp(`^x?((access|auth|api|bearer)?token|apikey)$`)
	pagingName     = lazy.Regexp(`^(offset|skip|cursor|page|pagetoken|pagesize|perpage|limit|startingafter)$`)
)

// withoutSeparators returns a name in lower case and as one word, so X-Tenant-Id gives xtenantid.
func withoutSeparators(name string) string {
	return strings.ReplaceAll(contract.FoldName(name), "_", "")
}

// review warns of what a careful reviewer would ask about. It guesses from names, so it never notes
// a fault.
func (r *Report) review(c *contract.Compiled, opAt jsontree.Pointer) {
	for _, argument := range c.Arguments {
		r.reviewArgument(c, argument, opAt.Child("input_schema", "properties", argument))
	}

	r.reviewConstants(c.Operation.Inject, opAt.Child("inject"))

	result := &c.Operation.Result
	mayNeedPages := c.Effect() == contract.ReadOnly && result.Page == nil && result.MaxRecords != 1
	if mayNeedPages && looksLikeList(c) {
		r.warn(opAt, "this looks like a list, but has no result.page: the model may take one page for the whole")
	}
}

// reviewArgument warns of an argument whose value the model should probably not choose.
func (r *Report) reviewArgument(c *contract.Compiled, argument string, at jsontree.Pointer) {
	param, _ := c.Param(argument)
	name := withoutSeparators(param.Name)

	switch {
	case identityName().MatchString(name):
		r.warn(at, "%q looks like identity, and the model chooses it: "+
			"if it says who is calling, inject it instead", argument)
	case credentialName().MatchString(name) && param.In != contract.InPath:
		// A token in the path names the thing that is acted on, and auth could not send it anyway.
		r.warn(at, "%q looks like a credential, and the model would hold it: if so, move it to auth", argument)
	}
}

func looksLikeList(c *contract.Compiled) bool {
	if slices.Contains(strings.Split(c.Operation.ID, "_"), "list") {
		return true
	}

	result := &c.Operation.Result
	if result.Records != nil && !result.Lookup {
		return true
	}

	for _, argument := range c.Arguments {
		param, _ := c.Param(argument)
		if pagingName().MatchString(withoutSeparators(param.Name)) {
			return true
		}
	}
	return false
}
