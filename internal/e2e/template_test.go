package e2e

import (
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/call/gateway"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/lambdahttp"
)

// template.yaml has the routes, settings and timeouts that the code expects.
func TestTemplateAgreesWithTheCode(t *testing.T) {
	t.Parallel()
	tpl := readTemplate(t)
	functions := tpl.functions(t)
	equal(t, functions["mcp"].routes, []string{
		"/mcp",
		"/mcp/{toolset}",
		"/.well-known/oauth-protected-resource",
		"/.well-known/oauth-protected-resource/mcp",
		"/.well-known/oauth-protected-resource/mcp/{toolset}",
		"GET /.well-known/jwks.json",
	})
	equal(t, functions["admin"].routes, []string{"/admin/", "/console", "/console/"})
	equal(t, functions["unpublish"].routes, []string{adminapi.UnpublishPattern})

	// These two settings are for the command, so no function declares them.
	declared := []string{app.EnvURL, app.EnvAdminToken}
	for _, f := range functions {
		declared = append(declared, f.settings...)
		equal(t, tpl.at("Resources/"+f.resource+"/Metadata/BuildMethod").Str(), "makefile")
		equal(t, tpl.at("Resources/"+f.resource+"/Properties/CodeUri").Str(), ".")
		equal(t, tpl.at("Resources/"+f.resource+"/Properties/Timeout"), nil)
	}
	slices.Sort(declared)
	equal(t, slices.Compact(declared),
		slices.Sorted(slices.Values(append([]string{"AWS_ENDPOINT_URL_DYNAMODB"}, app.Names...))))

	seconds, err := strconv.Atoi(tpl.at("Globals/Function/Timeout").Str())
	check(t, err)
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

// An upstream expects one issuer, whether a call or a trial has signed the identity.
func TestCallsAndTrialsHaveTheSamePublicURL(t *testing.T) {
	t.Parallel()
	tpl := readTemplate(t, "PublicUrl=https://tools.example")
	for _, function := range []string{"McpFunction", "AdminFunction"} {
		variables := tpl.at("Resources/" + function + "/Properties/Environment/Variables")
		equal(t, variables.Get(app.EnvPublicURL).Str(), "https://tools.example")
	}
}

// The tables outlive the stack, but not a first deploy that fails.
func TestTablesAreKeptOnceTheyMayHoldData(t *testing.T) {
	t.Parallel()
	tpl := readTemplate(t)
	for _, table := range []string{catalogTable, callsTable} {
		equal(t, tpl.at("Resources/"+table+"/DeletionPolicy").Str(), "RetainExceptOnCreate")
		equal(t, tpl.at("Resources/"+table+"/UpdateReplacePolicy").Str(), "Retain")
	}
}

// A reservation of 0 would stop the function, so the default must leave the property out.
func TestUnpublishHasAReservationOnlyIfAsked(t *testing.T) {
	t.Parallel()
	const reservation = "Resources/UnpublishFunction/Properties/ReservedConcurrentExecutions"
	equal(t, readTemplate(t).at(reservation), nil)
	equal(t, readTemplate(t, "UnpublishConcurrency=2").at(reservation).Str(), "2")
}

// `sam deploy --guided` asks about each route unless its API has an Auth that is not empty. This one
// puts no authorizer before the functions.
func TestAPIStatesThatItHasNoAuthorizer(t *testing.T) {
	t.Parallel()
	equal(t, readTemplate(t).at("Resources/Api/Properties/Auth").String(), `{"EnableIamAuthorizer":"false"}`)
}

// The Lambda functions do not carry the embedded store, the command, the importer, or what only tests need.
func TestFunctionsLinkOnlyWhatTheyNeed(t *testing.T) {
	t.Parallel()
	linked, err := exec.Command("go", "list", "-deps", "toolgate/functions/...").Output()
	check(t, err)
	contains(t, string(linked), "toolgate/internal/call/gateway")
	lacks(t, string(linked), "bbolt", "toolgate/internal/entry/cli", "openapi", "cobra")
	lacks(t, string(linked), "zitadel", "mockoidc", "chromedp")
}
