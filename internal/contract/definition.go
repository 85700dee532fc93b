package contract

import (
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DigestMetaKey is the _meta key under which a tool shows its version's digest, and a call pins it.
const DigestMetaKey = "toolgate/digest"

type definition struct {
	Name         string            `json:"name"`
	Title        string            `json:"title"`
	Description  string            `json:"description"`
	InputSchema  jsontext.Value    `json:"inputSchema"`
	OutputSchema jsontext.Value    `json:"outputSchema,omitzero"`
	Annotations  annotations       `json:"annotations"`
	Meta         map[string]string `json:"_meta"`
}

type annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint"`
}

// Definition encodes the contract as an MCP tool. Only says whether its version has no other
// operation, in which case the title need not name it.
func (c *Contract) Definition(name, digest string, only bool) ([]byte, error) {
	if !c.Mappable() { // one such tool makes some clients drop them all
		return nil, errors.New("its input schema has no object root")
	}
	op, readOnly := &c.Operation, c.Effect() == ReadOnly
	title := c.Title() + " " + c.Service.Version
	if !only {
		title += ": " + op.ID
	}
	return json.Marshal(definition{
		Name: name, Title: title, Description: c.Title() + " (" + c.Service.Version + "): " + op.Purpose,
		InputSchema: c.InputSchema(), OutputSchema: op.Result.Schema,
		Annotations: annotations{
			ReadOnly:    readOnly,
			Destructive: !readOnly && op.Method != http.MethodPost,
			Idempotent:  readOnly || op.Method == http.MethodPut || op.Method == http.MethodDelete,
		},
		Meta: map[string]string{DigestMetaKey: digest},
	})
}
