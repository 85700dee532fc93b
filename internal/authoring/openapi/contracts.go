package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// ContractFigures counts what was derived.
type ContractFigures struct {
	WithFields int
	Lists      int
	Paged      int
	// Secrets counts the places that were left out as they may be secret.
	Secrets int
}

// contractWriter gathers the evidence for each operation's result rules, and writes what is derived from it.
type contractWriter struct {
	spec *spec
	// usualError is where the spec's errors have their message, for the operations that describe none.
	usualError string
	// conditionalPaths holds the paths on which some operation takes If-Match.
	conditionalPaths map[string]bool
}

// writtenContract is a derived contract that has been put into its operation.
type writtenContract struct {
	*derive.Contract
	// rules is the operation's result. It has no members if none was derived.
	rules *node
}

// newContractWriter reads all of a spec's operations, so that the choice among them changes no contract.
func (s *spec) newContractWriter(all []*operation) *contractWriter {
	w := &contractWriter{spec: s, usualError: s.usualErrorPlace(all), conditionalPaths: map[string]bool{}}
	for _, op := range all {
		parameters, _ := s.parametersOf(op) // An operation with a broken one is skipped.
		for _, parameter := range parameters {
			if keyOf(parameter) == (parameterKey{in: "header", name: "if-match"}) {
				w.conditionalPaths[op.path] = true
			}
		}
	}
	return w
}

// addResult derives the result of an operation that is otherwise written, and changes its arguments to suit.
func (w *contractWriter) addResult(op *operation, written *node, in *input) *writtenContract {
	s := w.spec
	properties := written.Get("input_schema").Get("properties")
	reply := s.replyShape(op)
	failures := s.failureShapes(op)

	derived := derive.Result(&derive.Operation{
		Path:        op.route.template,
		Description: op.source.Get("description").Str(),
		IsWrite:     contract.DefaultEffect(op.method) == contract.Write,
		Arguments:   s.describeArguments(in, properties),
		Reply:       reply,
		Headers:     s.replyHeaders(op),
		Failure:     derive.AnyOf(failures...),
		ErrorPlace:  cmp.Or(firstErrorPlace(failures), w.usualError),
		Creates:     slices.Concat(s.responsesWith(op, "201"), s.responsesWith(op, "202")) != nil,
		NeedsETag:   w.conditionalPaths[op.path],
	})
	if reply == nil && s.hasJSONSchema(op) {
		derived.Remarks = append(derived.Remarks, "No fields: only some successes are JSON, so all of each passes.")
	}
	for _, change := range derived.Changes {
		changeArgument(properties, change)
	}

	rules := derived.Rules()
	// An empty result still gives the remarks a place in the file.
	if len(rules.Keys) > 0 || len(derived.Remarks) > 0 {
		written.Add("result", rules)
	}
	return &writtenContract{Contract: derived, rules: rules}
}

// describeArguments returns the arguments that are among an input schema's properties.
func (s *spec) describeArguments(in *input, properties *node) []derive.Argument {
	var described []derive.Argument
	for _, arg := range in.args {
		if properties.Get(arg.name) == nil {
			continue
		}

		// The written description may have been cut short.
		flat, _ := s.flatten(arg.schema) // It has been written, so it is not broken.
		schema := properties.Get(arg.name)
		if arg.goesInBody() && !flat.Get("default").IsNull() {
			// This default is not written, but it still shows where pages start.
			schema = schema.Copy().Set("default", flat.Get("default"))
		}

		described = append(described, derive.Argument{
			Name:         arg.name,
			Param:        arg.param,
			Schema:       schema,
			Description:  cmp.Or(arg.description, flat.Get("description").Str()),
			IsRequired:   arg.required,
			IsDeprecated: arg.isDeprecated || flat.Get("deprecated").IsTrue(),
		})
	}
	return described
}

// changeArgument makes a change to an input schema's properties. Only a read gets a new argument, which so
// goes in the query.
func changeArgument(properties *node, change derive.Change) {
	property := properties.Get(change.Argument)
	if property == nil {
		property = jsontree.NewObject()
		properties.Add(change.Argument, property)
	}

	for keyword, value := range change.Keywords.Members() {
		property.Set(keyword, value)
	}
}

// replyHeaders returns the headers that the spec names for an operation's successes.
func (s *spec) replyHeaders(op *operation) []derive.Header {
	var headers []derive.Header
	for _, response := range s.successes(op) {
		for _, name := range response.Get("headers").Names() {
			headers = append(headers, derive.Header{Name: name})
		}
	}
	return headers
}

// explainedStatuses start the statuses whose message reaches the model, and then those that may share their shape.
var explainedStatuses = []string{"400", "409", "422", "4", "default"}

// failureShapes returns the shapes of an operation's errors, in the order of explainedStatuses.
func (s *spec) failureShapes(op *operation) []*derive.Shape {
	var shapes []*derive.Shape
	seen := slices.Clone(s.successes(op))
	for _, status := range explainedStatuses {
		for _, response := range s.responsesWith(op, status) {
			if slices.Contains(seen, response) {
				continue
			}
			seen = append(seen, response)
			body, _ := s.bodyOf(op, response)
			shapes = append(shapes, s.shapeOfBody(body))
		}
	}
	return shapes
}

func firstErrorPlace(failures []*derive.Shape) string {
	for _, failure := range failures {
		if place := derive.ErrorPlace(failure); place != "" {
			return place
		}
	}
	return ""
}

// usualErrorPlace returns where most of the operations' errors have their message or, if none says, most of
// the schemas that are named as errors. Failing that, it is commonErrorPlace.
func (s *spec) usualErrorPlace(all []*operation) string {
	uses := map[string]int{}
	for _, op := range all {
		uses[firstErrorPlace(s.failureShapes(op))]++
	}
	delete(uses, "")

	if len(uses) == 0 {
		schemas := cmp.Or(s.root.Get("components").Get("schemas"), s.root.Get("definitions"))
		for name, schema := range schemas.Members() {
			if errorSchemaName().MatchString(name) {
				uses[derive.ErrorPlace(s.shapeOf(schema))]++
			}
		}
		delete(uses, "")
	}

	if len(uses) == 0 {
		return commonErrorPlace
	}
	return mostFrequent(uses)
}

// commonErrorPlace is where most services have it. A wrong guess costs only the words, which would be lost anyway.
const commonErrorPlace = "/message"

var errorSchemaName = lazy.Regexp(`(?i)(error(response|model|body)?|problem(details?)?|\.status)$`)

// countContract adds a derived contract to the result's figures, comments and notes.
func (r *Result) countContract(op *operation, derived *writtenContract) {
	figures := &r.Contracts
	hasFields := derived.Result.Fields != nil
	figures.Secrets += derived.Secrets
	figures.WithFields += oneIf(hasFields)
	figures.Lists += oneIf(derived.Result.Records != nil)
	figures.Paged += oneIf(derived.Result.Page != nil)

	r.Comments[derived.rules] = derived.Remarks
	if hasFields {
		r.Comments[derived.rules.Get("fields")] = derived.LeftOut
	}
	if len(derived.Remarks) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s: %s", op, strings.Join(derived.Remarks, " ")))
	}
}

func oneIf(counts bool) int {
	if counts {
		return 1
	}
	return 0
}
