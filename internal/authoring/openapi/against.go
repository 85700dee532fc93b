package openapi

import (
	"fmt"
	"strconv"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Baseline is a spec with which service documents are compared. They may have been imported from an
// earlier one and edited since, so only what goes on the wire counts, and no id or argument's name.
type Baseline struct {
	spec   *spec
	routes routeIndex
}

// OpenBaseline reads the spec at a location, as Import does. The caller must close it.
func OpenBaseline(location string) (*Baseline, error) {
	s, err := openSpec(location)
	if err != nil {
		return nil, err
	}

	routes, err := s.indexRoutes()
	if err != nil {
		s.close()
		return nil, err
	}
	return &Baseline{spec: s, routes: routes}, nil
}

// Close releases the spec's folder.
func (b *Baseline) Close() {
	b.spec.close()
}

// Disagreements returns where a document relies on what the spec does not have, or lacks what the spec
// requires. The document must have passed lint. What only the spec offers is no disagreement.
func (b *Baseline) Disagreements(doc *contract.Document) ([]contract.Finding, error) {
	if doc.IsMCP() {
		return []contract.Finding{{Place: "/protocol", Message: "this is an MCP server's file: add --mcp"}}, nil
	}

	var findings []contract.Finding
	for i := range doc.Operations {
		reviewed, err := contract.Compile(doc.Contract(i))
		if err != nil {
			return nil, err
		}

		place := jsontree.Pointer{"operations", strconv.Itoa(i)}
		for _, finding := range b.compare(reviewed) {
			finding.Place = place.String() + finding.Place
			finding.Message = reviewed.Operation.ID + ": " + finding.Message
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// compare returns the disagreements of one operation, with places that start at the operation. A spec
// may describe one route several times, and then the description that fits best counts.
func (b *Baseline) compare(reviewed *contract.Compiled) []contract.Finding {
	var fewest []contract.Finding
	for _, op := range b.routes.find(reviewed) {
		c := &comparison{spec: b.spec, op: op, reviewed: reviewed}
		c.run()
		if len(c.findings) == 0 {
			return nil
		}
		if fewest == nil || len(c.findings) < len(fewest) {
			fewest = c.findings
		}
	}
	if fewest != nil {
		return fewest
	}

	route := reviewed.Operation.Method + " " + reviewed.Operation.Path
	return []contract.Finding{{Place: "/path", Message: "the operation is gone: the spec has no " + route}}
}

// comparison holds an operation of a document against one of the spec on the same route.
type comparison struct {
	spec     *spec
	op       *operation
	reviewed *contract.Compiled
	findings []contract.Finding
}

func (c *comparison) run() {
	if c.op.skipReason != nil {
		c.cannotCompare(c.op.skipReason)
		return
	}
	c.compareRequest()
	c.compareReply()
}

func (c *comparison) report(place jsontree.Pointer, format string, args ...any) {
	c.findings = append(c.findings, contract.Finding{Place: place.String(), Message: fmt.Sprintf(format, args...)})
}

// cannotCompare reports a part of the spec that cannot be read, as silence would pass for agreement.
func (c *comparison) cannotCompare(reason error) {
	c.report(nil, "it cannot be compared with the spec's operation: %s", reason)
}
