// Command admin is the Lambda function behind /admin.
package main

import "toolgate/internal/app"

func main() {
	app.StartFunction((*app.App).Admin, app.EnvCatalogTable, app.EnvCallsTable, app.EnvAdminTokenHash)
}
