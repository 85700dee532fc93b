// Command unpublish is the Lambda function that stops a version, and can do nothing else.
package main

import (
	"toolgate/internal/app"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
)

func main() {
	function := app.MustLoadFunction(app.EnvCatalogTable, app.EnvAdminTokenHash)
	log := function.Backends.Log

	guard := app.NewGuard(function.Settings, catalog.New(function.Backends.Catalog, log), log)
	function.Serve(adminapi.NewUnpublish(guard))
}
