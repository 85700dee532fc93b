package contract

import _ "embed"

// FileSchema is the JSON Schema of a service file. The lint package enforces it. The file stays at
// this path because people point their editors at it.
//
//go:embed service.schema.json
var FileSchema []byte
