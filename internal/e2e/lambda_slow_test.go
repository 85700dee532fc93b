//go:build slow

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/demo"
	"toolgate/internal/rig"
)

func init() {
	// The operation would wait far longer than the function may run, and the emulator fails an
	// invocation that does.
	hangingUpstreamRuns = append(hangingUpstreamRuns, subtest{
		name: "lambda",
		run: func(t *testing.T) {
			callHangingUpstream(onLambda(t, "AWS_LAMBDA_FUNCTION_TIMEOUT=4").world, 25000)
		},
	})
}

// Each function uses all that template.yaml lets it do. That it needs no more is shown by every test on
// Lambda, since they all run under those policies. This one deletes an item of each kind.
func TestPoliciesGrantNothingUnused(t *testing.T) {
	t.Parallel()
	w := onLambda(t, withSecretsManager(newSecretsPrefix())...)
	w.publish(demo.TasksFile, demo.CaseFile)
	s := w.connect(`{"user":"u1","tenant":"t1","roles":["agent"],"per_minute":100}`)
	s.tools()
	w.record(s.call("ok", "tasks_list", `{}`).about.TraceID)
	s.call("internal", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`) // Its secret is missing.
	w.admin(200, "GET /calls", "")

	w.publish(service("pay", "1", "send POST /pay approval: {self: true}"))
	payer := w.connect(agent)
	w.decide(w.key(`{"user":"u1","tenant":"t1","approver":true}`), payer.hold("pay_send", `{}`), "approve")
	payer.call("ok", "pay_send", `{}`)

	w.admin(200, "POST /versions/tasks/1/try", `{"operation":"list"}`)

	admin := w.admin(201, "POST /keys", `{"user":"ops","admin":true}`)
	equal(w, send("POST", w.urls[0]+"/admin/versions/tasks/1/unpublish", admin.at("/token").Str(), "").status, 200)
	w.admin(200, "DELETE /keys/"+admin.at("/id").Str(), "")
	w.admin(200, "DELETE "+w.draft(service("s", "1", "get GET /x")), "")
	w.admin(200, "DELETE /tools/tasks_get", "")
	w.admin(200, "PUT /toolsets/team", `{"tools":["*"]}`)
	w.admin(200, "DELETE /toolsets/team", "")
	w.admin(200, "DELETE /hosts/"+w.up.host, "")
	w.visit(rootToken).submit(303, "/signout", nil)

	w.askedMu.Lock()
	defer w.askedMu.Unlock()
	for name, f := range w.described {
		for _, grant := range f.role.Grants() {
			if !slices.ContainsFunc(w.asked[name], grant.Matches) {
				t.Errorf("%s never uses %v", name, grant)
			}
		}
	}
}

// A function with wrong settings does not start, and names all of them at once.
func TestFunctionNamesTheSettingsAtFault(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(binary(t, "admin"))
	cmd.Env = []string{"AWS_EC2_METADATA_DISABLED=true", "TOOLGATE_CATALOG_TABLE=a", "TOOLGATE_CALS_TABLE=b"}
	out, _ := cmd.CombinedOutput()

	equal(t, cmd.ProcessState.ExitCode(), 1)
	contains(t, string(out),
		"TOOLGATE_CALS_TABLE is not a setting",
		"TOOLGATE_CALLS_TABLE must be set",
		"TOOLGATE_ADMIN_TOKEN_SHA256 must be set")
}

// The sample events under events/ work when sent in the order of their names. Each name starts with
// the function that takes it.
func TestEventsReplay(t *testing.T) {
	t.Parallel()
	w := onLambda(t)
	files, err := filepath.Glob(filepath.Join(rig.Root(), "events", "*.json"))
	check(t, err)

	var token string
	var got []string
	for _, file := range files {
		event, err := os.ReadFile(file)
		check(t, err)
		name := regexp.MustCompile(`^[a-z]+`).FindString(filepath.Base(file))
		reply, err := w.functions[name].Invoke([]byte(strings.Replace(string(event), "KEY_TOKEN", token, 1)))
		check(t, err)

		made := (response{body: reply.Body}).at("/token")
		if made != nil {
			token = made.Text
		}
		got = append(got, fmt.Sprint(reply.StatusCode, " ",
			regexp.MustCompile(`notes_get|invalid_argument|unpublished`).FindString(reply.Body)))
	}

	equal(t, got, []string{
		"200 ", "201 ", "200 ", "201 notes_get", "201 ", "200 notes_get", "200 invalid_argument", "200 unpublished",
	})
}

// The log line of a failed call is a CloudWatch metric with the namespace, name and dimensions that
// the template's alarm for that failure watches.
func TestAlarmsWatchMetricsThatTheLogEmits(t *testing.T) {
	t.Parallel()
	w := onLambda(t)
	w.publish(demo.CaseFile)
	s := w.connect(agent)
	s.call("contract_violation", "case_lookup_context", `{"case_id":"C-TWICE","fields":["region"]}`)
	w.breakTable("catalog")
	s.protocolError(-32603, "case_lookup_context")

	lines := w.callLines(2)
	for i, alarm := range []string{"ContractViolationAlarm", "GatewayFaultAlarm"} {
		watched := template{readTemplate(t).at("Resources/" + alarm + "/Properties")}
		line := template{lines[i]}
		directive := template{line.at("_aws/CloudWatchMetrics/0")}

		equal(t, directive.Get("Namespace").Str(), watched.Get("Namespace").Str())
		equal(t, directive.at("Dimensions/1").Strings(), column(watched.Get("Dimensions"), "Name"))
		equal(t, line.Get("code").Str(), watched.at("Dimensions/1/Value").Str())
		equal(t, line.Get("function").Str(), watched.at("Dimensions/0/Value").Str())
		equal(t, line.Get(watched.Get("MetricName").Str()).String(), "1")
		equal(t, column(directive.Get("Metrics"), "Name"), []string{"Calls", "Errors", "Latency"})
		equal(t, line.Get("Errors").String() == "1" &&
			line.Get("Latency").Is(jsontree.Number) &&
			line.at("_aws/Timestamp").Is(jsontree.Number), true)
	}
}

// An admin request that the store fails is counted by the alarm, under the name of the function that took it.
func TestFailedAdminRequestsReachTheAlarm(t *testing.T) {
	t.Parallel()
	w := onLambda(t)
	w.breakTable("catalog")
	w.admin(500, "GET /tools", "")
	w.admin(500, "POST /versions/tasks/1/unpublish", "")

	// The log comes through a pipe, and can arrive after the reply.
	want := []string{faultMetric("AdminFunction"), faultMetric("UnpublishFunction")}
	deadline := time.Now().Add(10 * time.Second)
	for len(metricsIn(w.log.String())) < len(want) && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	equal(t, slices.Sorted(slices.Values(metricsIn(w.log.String()))), want)
}

// However many tools there are, a warm call makes two requests to DynamoDB, and a warm list one.
func TestWarmRequestsToDynamoDB(t *testing.T) {
	t.Parallel()
	for _, tools := range []int{1, 150} {
		t.Run(fmt.Sprint(tools, " tools"), func(t *testing.T) {
			w := onLambda(t)
			w.publish(manyTools("many", "1", tools))
			s := w.connect(agent)

			// This does a thing twice, and returns the requests of the second time.
			requests := func(do func()) string {
				do()
				w.proxy.Drain()
				do()
				var operations []string
				for _, r := range w.proxy.Drain() {
					operations = append(operations, r.Operation)
				}
				return strings.Join(operations, " ")
			}
			equal(w, requests(func() { s.call("ok", "many_op000", `{}`) }), "BatchGetItem PutItem")
			equal(w, requests(func() { equal(w, len(s.tools()), tools) }), "BatchGetItem")
		})
	}
}

// Even when invoked directly, the unpublish function has only its one route, and needs an admin.
func TestUnpublishFunctionDoesNothingElse(t *testing.T) {
	t.Parallel()
	w := onLambda(t)
	w.publish(demo.TasksFile)
	direct := httptest.NewServer(w.functions["unpublish"])
	defer direct.Close()

	equal(w, send("POST", direct.URL+"/admin/keys", rootToken, agent).status, 404)
	equal(w, send("POST", direct.URL+"/admin/versions/tasks/1/unpublish", "", "").status, 401)
	equal(w, send("POST", direct.URL+"/admin/versions/tasks/1/unpublish", w.key(agent), "").status, 403)
	equal(w, w.admin(200, "GET /tools/tasks_get", "").at("/live").IsTrue(), true)
}

// A secret from Secrets Manager is cached, and read again once an upstream has refused it. So a
// rotation costs one failed call.
func TestRotatedSecretIsReadAfterA401(t *testing.T) {
	t.Parallel()
	prefix := newSecretsPrefix()
	w := onLambda(t, withSecretsManager(prefix)...)
	manager := secretsmanager.NewFromConfig(rig.AWSConfig(moto.URL))
	_, err := manager.CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{
		Name:         new(prefix + "cases_token"),
		SecretString: new("the-old-one"),
	})
	check(t, err)
	w.publish(demo.CaseFile, "auth: {type: bearer, secret: cases_token}\n"+service("s", "1", "get GET /x"))
	s := w.connect(agent)
	s.call("ok", "s_get", `{}`)

	_, err = manager.PutSecretValue(t.Context(), &secretsmanager.PutSecretValueInput{
		SecretId:     new(prefix + "cases_token"),
		SecretString: new(upstreamSecret),
	})
	check(t, err)
	s.call("upstream_error", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`)
	s.call("ok", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`)
}

// A publish warns of a secret that Secrets Manager does not have, even if it was read a moment ago.
func TestPublishLooksInSecretsManager(t *testing.T) {
	t.Parallel()
	prefix := newSecretsPrefix()
	w := onLambda(t, withSecretsManager(prefix)...)
	manager := secretsmanager.NewFromConfig(rig.AWSConfig(moto.URL))
	name := prefix + "cases_token"
	publish := "POST " + w.draft(demo.CaseFile) + "/publish"
	contains(t, w.admin(200, publish, "").at("/warnings/0/message").Str(), name)

	_, err := manager.CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{
		Name:         &name,
		SecretString: new(upstreamSecret),
	})
	check(t, err)
	lacks(t, w.admin(200, publish, "").body, "warnings", upstreamSecret)

	_, err = manager.DeleteSecret(t.Context(), &secretsmanager.DeleteSecretInput{SecretId: &name})
	check(t, err)
	contains(t, w.admin(200, publish, "").at("/warnings/0/message").Str(), name)
}

// newSecretsPrefix returns a prefix under the template's own, and unlike any other test's on the same moto.
func newSecretsPrefix() string {
	return "toolgate/" + rand.Text() + "/"
}

// withSecretsManager returns the settings that take a world's secrets from moto.
func withSecretsManager(prefix string) []string {
	return []string{"TOOLGATE_SECRETS=", "TOOLGATE_SECRETS_PREFIX=" + prefix}
}
