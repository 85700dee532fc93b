// Command mcp is the Lambda function behind /mcp and the well-known paths.
package main

import "toolgate/internal/app"

func main() {
	app.StartFunction((*app.App).MCP, app.EnvCatalogTable, app.EnvCallsTable)
}
