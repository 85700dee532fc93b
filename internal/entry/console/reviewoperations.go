package console

import (
	"net/url"

	"toolgate/internal/base/glob"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/entry/console/words"
)

const (
	operationsPerPage = 20
	// maxOperationBytesPerPage ends a page of large operations early, as nothing is ever cut from one.
	maxOperationBytesPerPage = contract.MaxOperationBytes
)

// concern is a kind of operation that a reviewer may want to see by itself.
type concern struct {
	// Name is the value of the parameter "only".
	Name    string
	Label   string
	applies func(*contract.Contract) bool
}

var concerns = []concern{
	{
		Name:    "",
		Label:   "Operations",
		applies: func(*contract.Contract) bool { return true },
	},
	{
		Name:    "writes",
		Label:   "That write",
		applies: func(c *contract.Contract) bool { return c.Effect() == contract.Write },
	},
	{
		Name:    "open",
		Label:   "That need no role",
		applies: func(c *contract.Contract) bool { return len(c.Roles()) == 0 },
	},
	{
		Name:    "whole",
		Label:   "That pass the whole reply",
		applies: words.PassesWholeReply,
	},
}

// concernCount is how many of a version's operations a concern applies to.
type concernCount struct {
	concern
	Count    int
	Link     string
	IsChosen bool
}

// operationList is a page of a version's operations.
type operationList struct {
	Concerns []concernCount
	Rows     []operationRow
	// Matching counts the operations on all pages. IsFiltered is whether the version has others.
	Matching   int
	IsFiltered bool
	Pager      pager
}

type operationRow struct {
	words.Operation
	// Exact is the operation as its file has it.
	Exact string
}

func (r *request) listOperations(query url.Values, doc *contract.Document) (operationList, error) {
	matching := findOperations(query, doc)
	list := operationList{
		Concerns:   r.countConcerns(query, doc),
		Matching:   len(matching),
		IsFiltered: len(matching) < len(doc.Operations),
	}

	shown := pageOfOperations(query, matching)
	for _, c := range matching[shown.start:shown.end] {
		compiled, err := contract.Compile(c)
		if err != nil {
			return operationList{}, err
		}
		row := operationRow{Operation: words.Describe(compiled), Exact: exactText(jsontree.From(&c.Operation))}
		list.Rows = append(list.Rows, row)
	}

	list.Pager = r.spanPager(query, "operations", shown, "operation")
	return list, nil
}

// pageOfOperations returns the page that holds the index in the parameter "operations". Pages differ in length, so
// it goes through them from the first.
func pageOfOperations(query url.Values, all []*contract.Contract) span {
	wanted := indexIn(query, "operations", len(all))

	current := span{total: len(all)}
	pageBytes := 0
	for i, c := range all {
		// The words for an operation repeat what its service says, so that counts each time.
		size := len(jsontree.From(c).String())
		isFull := i-current.start == operationsPerPage || pageBytes+size > maxOperationBytesPerPage
		if isFull && i > current.start {
			if i > wanted {
				break
			}
			current.previous = current.start
			current.start = i
			pageBytes = 0
		}
		pageBytes += size
		current.end = i + 1
	}
	return current
}

// findOperations applies the parameters "operation" (an id), "only" (a concern) and "q" (a search).
func findOperations(query url.Values, doc *contract.Document) []*contract.Contract {
	chosen := concerns[0]
	for _, c := range concerns {
		if c.Name == query.Get("only") {
			chosen = c
		}
	}
	id := query.Get("operation")

	var matching []*contract.Contract
	for i, op := range doc.Operations {
		if id != "" && id != op.ID {
			continue
		}
		isFound := glob.HasWords(query.Get("q"), op.ID, op.Tool, op.Route(), op.Purpose)
		if isFound && chosen.applies(doc.Contract(i)) {
			matching = append(matching, doc.Contract(i))
		}
	}
	return matching
}

func (r *request) countConcerns(query url.Values, doc *contract.Document) []concernCount {
	var counts []concernCount
	for _, c := range concerns {
		counted := concernCount{
			concern:  c,
			Link:     r.withParameter(url.Values{"digest": query["digest"]}, "only", c.Name) + "#operations",
			IsChosen: c.Name != "" && c.Name == query.Get("only"),
		}
		for i := range doc.Operations {
			if c.applies(doc.Contract(i)) {
				counted.Count++
			}
		}
		counts = append(counts, counted)
	}
	return counts
}
