package schemadiff

import (
	"fmt"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// comparison is the state of comparing two whole schemas.
type comparison struct {
	root finding.Pair
	old  *document
	next *document
	// isInput is whether they describe arguments, and not a result.
	isInput bool
	// isOpaque is whether either is, or their drafts differ.
	isOpaque bool

	// rootName is what messages call the whole value, and memberName what they put before a path.
	rootName   string
	memberName string

	findings []finding.Finding
	// indexOf finds a difference that was met before, on another way.
	indexOf map[findingKey]int

	// targets holds what references lead to, and definitions the members of $defs, until their turn comes.
	targets     []visit
	definitions []visit
	isQueued    map[visitKey]bool
	// isUsed holds the old schemas that were compared as the target of a reference.
	isUsed map[*jsontree.Value]bool

	// isSame holds schemas at different places between which no difference was found.
	isSame map[visitKey]bool
	// stepsLeft bounds the comparisons of schemas at different places, of which there can be very many pairs.
	stepsLeft int
}

type findingKey struct {
	place string
	text  string
}

// stepsPerSchema is how often, on average, a schema may be compared with one at another place.
const stepsPerSchema = 50

func newComparison(root finding.Pair, old, next *document) *comparison {
	return &comparison{
		root:      root,
		old:       old,
		next:      next,
		isOpaque:  old.isOpaque || next.isOpaque || old.draft() != next.draft(),
		indexOf:   map[findingKey]int{},
		isQueued:  map[visitKey]bool{},
		isUsed:    map[*jsontree.Value]bool{},
		isSame:    map[visitKey]bool{},
		stepsLeft: stepsPerSchema * (len(old.nodes) + len(next.nodes)),
	}
}

// run compares the roots, then what they refer to, and last the definitions that nothing refers to in both.
func (c *comparison) run(ofRoot setting) []finding.Finding {
	c.compare(visit{Pair: c.root, setting: ofRoot, valuePlace: jsontree.Pointer{}})

	for len(c.targets)+len(c.definitions) > 0 {
		if len(c.targets) > 0 {
			target := c.targets[0]
			c.targets = c.targets[1:]
			c.compare(target)
			continue
		}

		definition := c.definitions[0]
		c.definitions = c.definitions[1:]
		if !c.isUsed[definition.Old] {
			c.compare(definition)
		}
	}
	return c.findings
}

// report notes a difference in a visit's pair. The text follows the value's name, and local is the effect on
// the schema that holds the pair.
func (c *comparison) report(v visit, local finding.Effect, format string, args ...any) {
	subject := c.rootName
	if v.path != "" {
		subject = c.memberName + " " + v.path
	}
	c.record(v, local, subject+v.note, fmt.Sprintf(format, args...))
}

// reportEdit notes a keyword's old and new value.
func (c *comparison) reportEdit(v visit, local finding.Effect) {
	c.report(v, local, ": %s", finding.Edit(v.Name(), v.Old, v.Next))
}

// record adds a finding, or adds to the effect of one that has the same place and text.
func (c *comparison) record(v visit, local finding.Effect, subject, text string) {
	at := v.Pair
	key := findingKey{place: v.Place.String(), text: text}
	if v.move != nil {
		v.move.hasFindings = true
		at = v.move.at
		key = findingKey{place: at.Place.String(), text: subject + text}
	}

	effect := v.polarity.apply(local)
	if i, ok := c.indexOf[key]; ok {
		c.findings[i].Effect |= effect
		return
	}
	c.indexOf[key] = len(c.findings)
	c.findings = append(c.findings, finding.Finding{At: at, Effect: effect, Message: subject + text})
}
