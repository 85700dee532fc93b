package openapi

import (
	"slices"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/contract"
)

// splitPagingObjects replaces each object in the query that holds a page's position, such as pageable or
// page[number], by an argument for each of its members. A page rule can name only a whole argument.
func (s *spec) splitPagingObjects(args []*argument) []*argument {
	var split []*argument
	for _, arg := range args {
		members := s.membersAsArguments(arg)
		isPaging := slices.ContainsFunc(members, func(member *argument) bool {
			return derive.IsPaging(member.param.Name)
		})
		if !isPaging {
			split = append(split, arg)
			continue
		}

		// Some specs list a member as a parameter too.
		for _, member := range members {
			if !slices.ContainsFunc(args, member.hasSameWireName) {
				split = append(split, member)
			}
		}
	}
	return split
}

func (arg *argument) hasSameWireName(other *argument) bool {
	return arg.param.In == other.param.In && arg.param.Name == other.param.Name
}

// membersAsArguments returns arguments that put the same on the wire as an object in the query does, or nil
// if there can be none.
func (s *spec) membersAsArguments(object *argument) []*argument {
	style := object.param.Style
	isDeep := style == "" || style == contract.StyleDeep
	isExploded := style == contract.StyleForm && object.param.Explodes()
	sendsMembersApart := isDeep || isExploded
	if object.param.In != contract.InQuery || !sendsMembersApart {
		return nil
	}

	// A broken reference is reported when the schema is written.
	flat, _ := s.flatten(object.schema)
	var members []*argument
	for name, schema := range flat.Get("properties").Members() {
		member, _ := s.flatten(schema)
		needsIndexes := isDeep && slices.Contains(typesOf(member), "array")
		if needsIndexes || s.holdsObjects(member) {
			return nil
		}

		param := contract.Param{In: contract.InQuery, Name: name}
		if isDeep {
			param.Name = object.param.Name + "[" + name + "]"
		}
		isRequired := object.required && slices.Contains(flat.Get("required").Strings(), name)
		members = append(members, &argument{param: param, schema: schema, required: isRequired})
	}
	return members
}
