package mcpimport

import (
	"fmt"
	"slices"
	"strconv"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Disagreements returns where the server's tools are no longer those that a document was reviewed with. The
// document must have passed lint. A tool that only the server has is no disagreement.
func (s *Server) Disagreements(doc *contract.Document) ([]contract.Finding, error) {
	if !doc.IsMCP() {
		return []contract.Finding{{Place: "/base_url", Message: "this is no MCP server's file: leave out --mcp"}}, nil
	}

	var findings []contract.Finding
	for i, op := range doc.Operations {
		reviewed, err := contract.Compile(doc.Contract(i))
		if err != nil {
			return nil, err
		}
		at := jsontree.Pointer{"operations", strconv.Itoa(i)}
		c := &comparison{reviewed: reviewed, tool: s.byName[op.Remote], at: at}
		c.run()
		findings = append(findings, c.findings...)
	}
	return findings, nil
}

// comparison holds one operation against the server's tool, which is nil if that is gone.
type comparison struct {
	reviewed *contract.Compiled
	tool     *tool
	at       jsontree.Pointer
	findings []contract.Finding
}

func (c *comparison) report(field, format string, args ...any) {
	c.findings = append(c.findings, contract.Finding{
		Place:   c.at.Child(field).String(),
		Message: c.reviewed.Operation.ID + ": " + fmt.Sprintf(format, args...),
	})
}

func (c *comparison) run() {
	op := &c.reviewed.Operation
	switch {
	case c.tool == nil:
		c.report("remote", "the tool is gone: the server has no %q", op.Remote)
		return
	case c.tool.fault != "":
		c.report("remote", "the server's tool can no longer be used: %s", c.tool.fault)
		return
	case op.RemoteDigests != nil:
		c.compareDigests(op.RemoteDigests)
	default:
		c.compareAsWritten()
	}
	c.checkRequired()
	c.checkFields()
}

func (c *comparison) compareDigests(imported *contract.RemoteDigests) {
	now := c.tool.digests()
	if now.Description != imported.Description {
		c.report("purpose", "the server has changed its description since the import; it is now %.500q",
			c.tool.definition.Get("description").Str())
	}
	if now.InputSchema != imported.InputSchema {
		c.report("input_schema", "the server has changed its input schema since the import")
	}
	if now.OutputSchema != imported.OutputSchema {
		c.report("result", "the server has changed its output schema since the import")
	}
	if now.Annotations != imported.Annotations {
		c.report("effect", "the server has changed its hints since the import; they are now %.500s",
			c.tool.definition.Get("annotations"))
	}
}

// compareAsWritten is for an operation that was not imported. Whose change a difference is cannot be told then.
func (c *comparison) compareAsWritten() {
	if c.reviewed.Operation.Purpose != c.tool.purpose() {
		c.report("purpose", "the server's description differs; it is %.500q", c.tool.purpose())
	}
	if !jsontree.Equal(usable(c.reviewed.Input.Source), c.tool.inputSchema()) {
		c.report("input_schema", "the server's input schema differs")
	}
}

// checkRequired finds the arguments that the server needs, and that no call can send.
func (c *comparison) checkRequired() {
	var sent []string
	for _, argument := range c.reviewed.Arguments {
		if param, _ := c.reviewed.Param(argument); param.In == contract.InBody {
			sent = append(sent, param.Name)
		}
	}
	for _, inject := range c.reviewed.Injects() {
		if inject.In == contract.InBody {
			sent = append(sent, inject.Name)
		}
	}

	for _, name := range c.tool.definition.Get("inputSchema").Get("required").Strings() {
		if !slices.Contains(sent, name) && !c.reviewed.Open {
			c.report("input_schema", "the server requires the argument %.200q, which is not sent", name)
		}
	}
}

// checkFields finds the fields that start at a member which the server's output schema does not list.
func (c *comparison) checkFields() {
	output := c.tool.outputSchema()
	listed := output.Get("properties")
	if listed == nil || contract.TakesUnlisted(output) {
		return
	}
	for _, field := range c.reviewed.Fields {
		if len(field) > 0 && !contract.IsFieldToken(field[0]) && listed.Get(field[0]) == nil {
			c.report("result", "the field %s is not in the server's output schema", field)
		}
	}
}
