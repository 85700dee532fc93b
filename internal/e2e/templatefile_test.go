package e2e

import (
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
)

// template is template.yaml or a part of it, with each !Ref and !GetAtt read as its plain text.
type template struct {
	*jsontree.Value
}

func readTemplate(t *testing.T) template {
	return template{Value: readFile(t, "template.yaml")}
}

// at returns the value at a path such as "Globals/Function/Timeout", or nil.
func (tpl template) at(path string) *jsontree.Value {
	return tpl.At(strings.Split(path, "/"))
}

// function is what the template says of one Lambda function.
type function struct {
	// resource is its name in the template, such as McpFunction.
	resource string

	// routes holds what API Gateway sends to it, as patterns of http.ServeMux.
	routes []string

	// settings holds the names of its environment variables.
	settings []string

	// grants has a key such as "catalog dynamodb:Query" for each thing that it may do to a table.
	// The value holds the patterns of the partitions that the grant is limited to, or nil for all.
	grants map[string][]string
}

// functions returns the template's functions, by the names of their folders under functions/.
func (tpl template) functions() map[string]*function {
	sharedSettings := tpl.at("Globals/Function/Environment/Variables").Names()

	functions := map[string]*function{}
	for name, resource := range tpl.Get("Resources").Members() {
		if resource.Get("Type").Str() != "AWS::Serverless::Function" {
			continue
		}

		properties := template{Value: resource.Get("Properties")}
		folder := strings.ToLower(strings.TrimSuffix(name, "Function"))
		functions[folder] = &function{
			resource: name,
			routes:   routesOf(properties),
			settings: slices.Concat(sharedSettings, properties.at("Environment/Variables").Names()),
			grants:   grantsOf(properties),
		}
	}
	return functions
}

func routesOf(properties template) []string {
	// ServeMux says "any method" by naming none, and "all below this path" by a slash at the end.
	toPattern := strings.NewReplacer("ANY ", "", "{proxy+}", "")

	var routes []string
	for _, event := range properties.Get("Events").Members() {
		method := event.Get("Properties").Get("Method").Str()
		path := event.Get("Properties").Get("Path").Str()
		routes = append(routes, toPattern.Replace(method+" "+path))
	}
	return routes
}

// grantsOf also returns a DynamoDB action on something that is not one of the tables, such as "*".
// No request matches that, so a test finds it unused.
func grantsOf(properties template) map[string][]string {
	grants := map[string][]string{}
	for _, element := range properties.at("Policies/0/Statement").Elements() {
		statement := template{Value: element}
		table, isTable := strings.CutSuffix(statement.Get("Resource").Str(), "Table.Arn")
		partitions := statement.at("Condition/ForAllValues:StringLike/dynamodb:LeadingKeys").Strings()

		for _, action := range statement.Get("Action").Strings() {
			if isTable || strings.HasPrefix(action, "dynamodb:") {
				grants[strings.ToLower(table)+" "+action] = partitions
			}
		}
	}
	return grants
}
