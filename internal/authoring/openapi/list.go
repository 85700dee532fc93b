package openapi

import "cmp"

// Listed is one operation of a spec, as a person sees it when choosing.
type Listed struct {
	// ID is the operation's id in the service document. Options.Only takes it.
	ID string `json:"id"`
	// OperationID is the spec's own name for it, if it has one.
	OperationID string `json:"operation_id,omitzero"`
	Method      string `json:"method"`
	// Path is as the spec writes it.
	Path    string   `json:"path"`
	Tags    []string `json:"tags"`
	Summary string   `json:"summary"`
	// Skipped says why the operation cannot be imported. It is "" if it can.
	Skipped string `json:"skipped,omitzero"`
}

// maxListedSummary is about the most characters that a Listed's summary has.
const maxListedSummary = 100

// These make a service in which operations can be converted before the real one is known.
var (
	standIn        = Options{Service: "s"}
	standInBaseURL = "https://service.invalid"
)

// List returns the operations that Import would choose from the spec at a location, in the spec's order.
// The options need no Service.
func List(location string, options Options) ([]Listed, error) {
	s, err := openSpec(location)
	if err != nil {
		return nil, err
	}
	defer s.close()

	all, err := s.operations()
	if err != nil {
		return nil, err
	}
	chosen, err := s.choose(all, options)
	if err != nil {
		return nil, err
	}

	s.placeOnOrigin(chosen, s.mainOrigin(chosen))
	for _, op := range chosen {
		// A base path that is of no use is not the operation's fault, as --base-url can replace it.
		op.basePath = ""
	}

	// The operations are converted only to learn which cannot be.
	service := s.writeService(standIn, standInBaseURL)
	w := documentWriter{spec: s, service: service, options: standIn, schemaBytes: targetSchemaBytes}
	var listed []Listed
	for _, c := range w.convert(chosen) {
		listed = append(listed, c.listed())
	}
	return listed, nil
}

func (c *conversion) listed() Listed {
	op := c.op
	text := cmp.Or(op.inheritedText("summary"), op.inheritedText("description"))
	listed := Listed{
		ID:          op.id,
		OperationID: op.sourceID(),
		Method:      op.method,
		Path:        op.path,
		Tags:        op.tags(),
		Summary:     summarise(text, maxListedSummary),
	}
	if c.err != nil {
		listed.Skipped = c.err.Error()
	}
	return listed
}
