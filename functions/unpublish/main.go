// Command unpublish is the Lambda function that stops a version, and can do nothing else.
package main

import "toolgate/internal/app"

func main() {
	app.StartFunction((*app.App).Unpublish, app.EnvCatalogTable, app.EnvAdminTokenHash)
}
