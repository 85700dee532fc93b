package openapi

import (
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// This file compares what a reviewed operation sends with what the spec's takes. Path values need no
// comparing, as the two have the same route.

// inCookie is a place that only a spec has.
const inCookie contract.Place = "cookie"

// slot is a name on the wire, at a place.
type slot struct {
	in   contract.Place
	name string
}

var wholeBody = slot{in: contract.InWholeBody}

func newSlot(in contract.Place, name string) slot {
	switch in {
	case contract.InWholeBody:
		return wholeBody
	case contract.InHeader:
		return slot{in: in, name: strings.ToLower(name)}
	default:
		return slot{in: in, name: name}
	}
}

// outer returns the slot of filter for that of filter[status], and any other slot as it is.
func (s slot) outer() slot {
	name, _, _ := strings.Cut(s.name, "[")
	return slot{in: s.in, name: name}
}

func (s slot) String() string {
	switch s.in {
	case contract.InWholeBody:
		return "body"
	case contract.InBody:
		return fmt.Sprintf("body field %.200q", s.name)
	default:
		return fmt.Sprintf("%s parameter %.200q", s.in, s.name)
	}
}

// supply is one value that a reviewed operation sends.
type supply struct {
	slot slot
	// argument is "" for a value that the gateway sets.
	argument string
	// place is where the operation declares the argument.
	place jsontree.Pointer
	// isOptional is whether a call may go without it.
	isOptional bool
	// comesWithBody is whether a call may go without it only if it sends no body at all.
	comesWithBody bool
}

// suppliesOf lists all that a reviewed operation sends, apart from its path.
func suppliesOf(reviewed *contract.Compiled) []supply {
	var supplies []supply
	for _, auth := range reviewed.Service.Auth {
		// One cookie does not stand in for the others, as a whole Cookie header may.
		if auth.Type == contract.AuthCookie {
			supplies = append(supplies, supply{slot: newSlot(inCookie, auth.Name)})
			continue
		}
		for _, carrier := range auth.Carriers() {
			supplies = append(supplies, supply{slot: newSlot(carrier.In, carrier.Name)})
		}
	}
	for name := range reviewed.Path.FixedQuery() {
		supplies = append(supplies, supply{slot: newSlot(contract.InQuery, name)})
	}
	for _, inject := range reviewed.Injects() {
		supplies = append(supplies, supply{slot: newSlot(inject.In, inject.Name)})
	}

	root := reviewed.Input.Source
	required := schema.Keyword(root, root, "required").Strings()
	for _, argument := range reviewed.Arguments {
		param, _ := reviewed.Param(argument)
		if param.In == contract.InPath || param.In == contract.InNone {
			continue
		}
		supplies = append(supplies, supply{
			slot:          newSlot(param.In, param.Name),
			argument:      argument,
			place:         jsontree.Pointer{"input_schema", "properties", argument},
			isOptional:    !slices.Contains(required, argument) && reviewed.Defaults.Get(argument) == nil,
			comesWithBody: contract.RequiresItself(root, argument),
		})
	}
	return supplies
}

// fieldsOfWholeBody lists the fields that the schema of a whole-body argument declares.
func fieldsOfWholeBody(reviewed *contract.Compiled) []supply {
	argument := reviewed.WholeBody
	required := reviewed.Keyword(argument, "required").Strings()

	var supplies []supply
	for _, name := range reviewed.Keyword(argument, "properties").Names() {
		supplies = append(supplies, supply{
			slot:       newSlot(contract.InBody, name),
			argument:   argument + "." + name,
			place:      jsontree.Pointer{"input_schema", "properties", argument, "properties", name},
			isOptional: !slices.Contains(required, name),
		})
	}
	return supplies
}

func (c *comparison) compareRequest() {
	supplies := suppliesOf(c.reviewed)
	sendsBody := c.reviewed.HasBodyFields || c.reviewed.WholeBody != "" || c.reviewed.Operation.BodyType != ""

	taken, err := c.spec.intakeOf(c.op, sendsBody)
	if err != nil {
		c.cannotCompare(err)
		return
	}

	// An argument for the whole body that declares no fields lets the model send any.
	passesAnyField := false
	if c.reviewed.WholeBody != "" {
		fields := fieldsOfWholeBody(c.reviewed)
		passesAnyField = len(fields) == 0
		supplies = append(supplies, fields...)
	}

	bySlot := map[slot][]supply{}
	for _, sent := range supplies {
		if sent.argument != "" && !taken.has(sent.slot) && !c.comesFromLink(sent.argument) {
			c.report(sent.place, "the argument %s is gone: the spec has no %s", sent.argument, sent.slot)
		}
		bySlot[sent.slot] = append(bySlot[sent.slot], sent)
		bySlot[sent.slot.outer()] = append(bySlot[sent.slot.outer()], sent)
	}

	auths := c.reviewed.Service.Auth
	for _, needed := range taken.needs {
		isMadeFromFields := needed.slot == wholeBody && sendsBody && c.reviewed.WholeBody == ""
		isLeftToModel := needed.slot.in == contract.InBody && passesAnyField
		// The importer takes a parameter for the credential whatever the case of its name.
		isSentAsAuth := isCredential(parameterKey{in: string(needed.slot.in), name: needed.slot.name}, auths)
		if !isMadeFromFields && !isLeftToModel && !isSentAsAuth {
			c.checkNeed(needed, bySlot)
		}
	}
}

// checkNeed reports a need that the supplies do not meet in every call.
func (c *comparison) checkNeed(needed need, bySlot map[slot][]supply) {
	supplies := bySlot[needed.slot]
	if len(supplies) == 0 {
		hasStandIn := slices.ContainsFunc(needed.standIns, func(standIn slot) bool {
			return len(bySlot[standIn]) > 0
		})
		if !hasStandIn {
			place := jsontree.Pointer{"input_schema"}
			c.report(place, "the spec requires the %s, which nothing here sends", needed.slot)
		}
		return
	}

	for _, sent := range supplies {
		isEnough := needed.onlyWithBody && sent.comesWithBody
		if !sent.isOptional || isEnough {
			return
		}
	}
	first := supplies[0]
	c.report(first.place, "the argument %s is optional, but the spec requires the %s", first.argument, needed.slot)
}

// comesFromLink reports whether an argument takes its values from the next link in the reply. The upstream
// then names it by itself, and its spec need not.
func (c *comparison) comesFromLink(argument string) bool {
	page := c.reviewed.Operation.Result.Page
	return page != nil && page.Style == contract.PageLink && page.Next != "" && page.Argument == argument
}
