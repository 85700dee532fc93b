package contract

// Finding is a fault or a warning about a service document.
type Finding struct {
	// Place is a JSON Pointer into the document. It is "" for the document as a whole.
	Place   string `json:"place"`
	Message string `json:"message"`
}

// String returns the message, after its place if it has one.
func (f Finding) String() string {
	if f.Place == "" {
		return f.Message
	}
	return f.Place + ": " + f.Message
}
