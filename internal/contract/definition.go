package contract

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DigestMetaKey is the _meta key under which a tool shows its version's digest, and a call pins it.
const DigestMetaKey = "toolgate/digest"

// definition is one entry of MCP's tools/list.
type definition struct {
	Name         string            `json:"name"`
	Title        string            `json:"title"`
	Description  string            `json:"description"`
	InputSchema  jsontext.Value    `json:"inputSchema"`
	OutputSchema jsontext.Value    `json:"outputSchema,omitzero"`
	Annotations  annotations       `json:"annotations"`
	Meta         map[string]string `json:"_meta"`
}

// annotations are MCP's hints, from which a client decides whether to ask its user before a call.
type annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint"`
}

// Definition encodes the contract as the MCP tool called name. onlyOperation says whether its
// version has no other operation, in which case the title need not name this one.
func (c *Contract) Definition(name, digest string, onlyOperation bool) ([]byte, error) {
	// One tool without an object root makes some clients drop the whole list.
	if !c.Mappable() {
		return nil, errors.New("its input schema has no object root")
	}

	title := c.Title() + " " + c.Service.Version
	if !onlyOperation {
		title += ": " + c.Operation.ID
	}

	outputSchema, err := c.OutputSchema()
	if err != nil {
		return nil, fmt.Errorf("its result schema: %w", err)
	}

	description := c.Title() + " (" + c.Service.Version + "): " + c.Operation.Purpose
	if restrictions := c.Operation.Restrictions(); restrictions != "" {
		description += "\n" + restrictions
	}

	return json.Marshal(definition{
		Name:         name,
		Title:        title,
		Description:  description,
		InputSchema:  c.InputSchema(),
		OutputSchema: outputSchema,
		Annotations:  c.annotations(),
		Meta:         map[string]string{DigestMetaKey: digest},
	})
}

// annotations goes by HTTP's promise that, of the writes, a PUT or DELETE can be repeated.
func (c *Contract) annotations() annotations {
	if c.Effect() == ReadOnly {
		return annotations{ReadOnly: true, Idempotent: true}
	}

	method := c.Operation.Method
	return annotations{
		Destructive: c.Destructive(),
		Idempotent:  method == http.MethodPut || method == http.MethodDelete,
	}
}
