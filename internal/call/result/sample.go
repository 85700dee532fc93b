package result

// Text returns the reply's body as UTF-8, as the rules would read it. It is nil if the body is no text.
func (r *Reply) Text() []byte {
	const expectJSON = false
	decoded, err := decodeBody(r, expectJSON)
	if err != nil || decoded.MediaType != "" {
		return nil
	}
	return decoded.Data
}
