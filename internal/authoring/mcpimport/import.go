package mcpimport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/glob"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/printable"
	"toolgate/internal/contract"
)

// Options says what to import, and as what.
type Options struct {
	// Service is the id of the service, which starts the name of each tool.
	Service string
	// Version replaces the server's own version, if it is set.
	Version string
	BaseURL string
	Auth    contract.Auths
	// Only chooses the tools whose id or name matches one of these patterns. With none, all are chosen.
	Only []string
	// Writes gives each operation a tool's name. All are writes until a reviewer says otherwise.
	Writes bool
	// Contracts gives result rules to each operation whose tool has an output schema.
	Contracts bool
}

// Listed is one tool, as `import --list` shows it.
type Listed struct {
	ID      string `json:"id"`
	Remote  string `json:"remote"`
	Summary string `json:"summary"`
	// Skipped says why it cannot be imported, or is "".
	Skipped string `json:"skipped,omitzero"`
}

// List describes the chosen tools.
func (s *Server) List(options Options) ([]Listed, error) {
	const maxSummary = 100
	chosen, err := s.choose(options)

	var listed []Listed
	for _, t := range chosen {
		summary := printable.Clip(maxSummary, strings.Join(strings.Fields(t.purpose()), " "))
		listed = append(listed, Listed{ID: t.id, Remote: t.name, Summary: summary, Skipped: t.fault})
	}
	return listed, err
}

// namedTool is a tool with the id of its operation.
type namedTool struct {
	*tool
	id string
}

// choose names all the tools first, so that the choice changes no id.
func (s *Server) choose(options Options) ([]namedTool, error) {
	if len(s.tools) == 0 {
		return nil, errors.New("the server lists no tools")
	}
	var candidates []importing.Candidate
	for _, t := range s.tools {
		candidates = append(candidates, importing.Candidate{Words: importing.SnakeCase(t.name), Source: t.name})
	}

	var chosen []namedTool
	unused := slices.Clone(options.Only)
	for i, id := range importing.IDs(options.Service, candidates) {
		t := namedTool{tool: s.tools[i], id: id}
		if len(options.Only) == 0 || slices.ContainsFunc(options.Only, t.matches) {
			chosen = append(chosen, t)
		}
		unused = slices.DeleteFunc(unused, t.matches)
	}
	if len(unused) > 0 {
		return nil, fmt.Errorf("no tool matches --only %q; --list shows them", unused[0])
	}
	return chosen, nil
}

func (t namedTool) matches(pattern string) bool {
	return glob.Match(pattern, t.id) || glob.Match(pattern, t.name)
}

// Import returns a document in which each operation has passed lint. It is an error if no tool can be imported.
func (s *Server) Import(options Options) (*importing.Draft, error) {
	chosen, err := s.choose(options)
	if err != nil {
		return nil, err
	}

	service := s.writeService(options)
	draft := &importing.Draft{Comments: docfile.Comments{}, ChooseFewer: "Choose fewer with --only NAME"}
	operations := jsontree.NewArray()
	for _, t := range chosen {
		written, linted, err := t.convert(service, options, draft)
		if err != nil {
			draft.Skipped = append(draft.Skipped, importing.Skip{Operation: t.name, Reason: err.Error()})
			continue
		}
		operations.Items = append(operations.Items, written)
		draft.Count(linted)
	}
	if draft.Imported == 0 {
		first := draft.Skipped[0]
		return nil, fmt.Errorf("none of the tools can be imported; %.200s: %s", first.Operation, first.Reason)
	}

	draft.Document = service.Add("operations", operations)
	draft.Notes = append(draft.Notes, "every operation is a write, whatever the server says; "+
		"change the effect to read_only where you know that it changes nothing")
	return draft, nil
}

// writeService returns the fields of the service document that come before its operations.
func (s *Server) writeService(options Options) *jsontree.Value {
	service := jsontree.NewObject()
	service.Add("service", jsontree.NewString(options.Service))
	service.Add("version", jsontree.NewString(cmp.Or(options.Version, importing.Version(s.version))))
	if title := strings.Join(strings.Fields(s.title), " "); title != "" {
		service.Add("title", jsontree.NewString(printable.Clip(importing.MaxTitleLength, title)))
	}
	service.Add("protocol", jsontree.NewString(string(contract.MCP)))
	service.Add("base_url", jsontree.NewString(options.BaseURL))
	if len(options.Auth) > 0 {
		service.Add("auth", jsontree.From(&options.Auth))
	}
	return service
}

// convert writes a tool's operation, and adds its comments to a draft.
func (t namedTool) convert(
	service *jsontree.Value,
	options Options,
	draft *importing.Draft,
) (*jsontree.Value, *contract.Contract, error) {
	if t.fault != "" {
		return nil, nil, errors.New(t.fault)
	}

	toolName := options.Service + "_" + t.id
	written := jsontree.NewObject()
	written.Add("id", jsontree.NewString(t.id))
	if options.Writes {
		written.Add("tool", jsontree.NewString(toolName))
	}
	written.Add("remote", jsontree.NewString(t.name))
	written.Add("effect", jsontree.NewString(string(contract.Write)))
	written.Add("purpose", jsontree.NewString(t.purpose()))
	written.Add("input_schema", t.inputSchema())

	linted, err := passLint(service, written)
	if err != nil {
		return nil, nil, err
	}
	if outputSchema := t.outputSchema(); options.Contracts && outputSchema != nil {
		addResult(service, written, outputSchema, linted, draft)
	}
	written.Add("remote_digests", jsontree.From(t.digests()))

	if t.definition.Get("annotations").Get("readOnlyHint").IsTrue() {
		draft.Comments[written.Get("effect")] = []string{"The server says that it only reads. Check that it does."}
	}
	if !options.Writes {
		draft.Comments[written.Get("remote")] = []string{"tool: " + toolName}
	}
	return written, linted, nil
}

// passLint's error is the first fault of a written operation.
func passLint(service, written *jsontree.Value) (*contract.Contract, error) {
	linted, faults := importing.Lint(service, written)
	if linted == nil {
		return nil, errors.New(faults[0].String())
	}
	return linted, nil
}

// addResult gives a written operation the rules that its output schema calls for, unless lint refuses them.
func addResult(service, written, outputSchema *jsontree.Value, c *contract.Contract, draft *importing.Draft) {
	compiled, _ := contract.Compile(c) // It has passed lint.
	derived := derive.FromShape(compiled, openapi.ShapeOfSchema(outputSchema))
	rules := derived.Rules()

	written.Add("result", rules)
	if _, err := passLint(service, written); err != nil {
		written.Delete("result")
		draft.Notes = append(draft.Notes, fmt.Sprintf("%s: its whole result passes, as %v", c.Operation.ID, err))
		return
	}
	draft.Comments[rules] = derived.Remarks
	if fields := rules.Get("fields"); fields != nil {
		draft.Comments[fields] = derived.LeftOut
	}
}
