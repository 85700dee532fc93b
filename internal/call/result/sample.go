package result

// Text returns the reply's body as UTF-8, as the rules would read it. It is nil if the body is no text.
func (r *Reply) Text() []byte {
	if r.Tool != nil {
		isList := len(r.Tool.jsonItems()) > 1
		main, _ := r.Tool.forJSONRules(isList)
		r = main.asBodyOf(r)
	}

	const expectJSON = false
	decoded, err := decodeBody(r, expectJSON)
	if err != nil || decoded.MediaType != "" {
		return nil
	}
	return decoded.Data
}
