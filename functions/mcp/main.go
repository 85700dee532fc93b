// Command mcp is the Lambda function behind /mcp and the well-known paths.
package main

import (
	"toolgate/internal/app"
	"toolgate/internal/app/callpath"
)

func main() {
	function := app.MustLoadFunction(app.EnvCatalogTable, app.EnvCallsTable)
	function.Backends.Secrets = callpath.SecretSource(function.Settings, function.AWS)

	path := callpath.New(function.Settings, function.Backends)
	function.Serve(path.MCP())
}
