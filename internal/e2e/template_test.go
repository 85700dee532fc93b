package e2e

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/call/gateway"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/lambdahttp"
	"toolgate/internal/rig"
)

// template.yaml has the routes, settings and timeouts that the code expects, and the Makefile has a
// recipe for each of its functions.
func TestTemplateAgreesWithTheCode(t *testing.T) {
	t.Parallel()
	tpl := readTemplate(t)
	functions := tpl.functions()
	equal(t, functions["mcp"].routes,
		[]string{"/mcp", "/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp"})
	equal(t, functions["admin"].routes, []string{"/admin/"})
	equal(t, functions["unpublish"].routes, []string{adminapi.UnpublishPattern})

	// These two settings are for the command, so no function declares them.
	declared := []string{app.EnvURL, app.EnvAdminToken}
	for name, f := range functions {
		declared = append(declared, f.settings...)
		equal(t, tpl.at("Resources/"+f.resource+"/Metadata/BuildMethod").Str(), "makefile")
		equal(t, tpl.at("Resources/"+f.resource+"/Properties/CodeUri").Str(), ".")
		equal(t, tpl.at("Resources/"+f.resource+"/Properties/Timeout"), nil)

		recipe, err := exec.Command("make", "-n", "-C", rig.Root(), "build-"+f.resource, "ARTIFACTS_DIR=out").Output()
		check(t, err)
		contains(t, string(recipe),
			"GOOS=linux GOARCH="+tpl.at("Globals/Function/Architectures/0").Str(),
			`-o "out/bootstrap" ./functions/`+name+"\n")
	}
	slices.Sort(declared)
	equal(t, slices.Compact(declared),
		slices.Sorted(slices.Values(append([]string{"AWS_ENDPOINT_URL_DYNAMODB"}, app.Names...))))

	seconds, _ := tpl.at("Globals/Function/Timeout").Int()
	equal(t, time.Duration(seconds)*time.Second, app.RequestTimeout)
	longest := contract.MaxTimeoutMS*time.Millisecond + gateway.RecordReserve + lambdahttp.ReplyReserve
	if longest >= app.RequestTimeout || seconds >= 30 {
		t.Errorf("a call can take %v, the function %d s and API Gateway 30 s", longest, seconds)
	}
	equal(t, tpl.at("Resources/CallsTable/Properties/TimeToLiveSpecification/AttributeName").Str(), "expires")

	local := readFile(t, "infra/sam-local.env.json").Get("Parameters")
	for _, name := range local.Names() {
		equal(t, slices.Contains(declared, name), true)
	}
	equal(t, local.Get(app.EnvAdminTokenHash).Str(), identity.Hash(rootToken))
}

// The Lambda functions do not carry the embedded store, the command, the importer or a YAML parser.
func TestFunctionsLinkOnlyWhatTheyNeed(t *testing.T) {
	t.Parallel()
	linked, err := exec.Command("go", "list", "-deps", "toolgate/functions/...").Output()
	check(t, err)
	contains(t, string(linked), "toolgate/internal/call/gateway")
	lacks(t, string(linked), "bbolt", "toolgate/internal/entry/cli", "openapi", "cobra", "yaml")
}
