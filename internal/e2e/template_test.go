package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/gateway"
	"toolgate/internal/contract"
	"toolgate/internal/demo"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/lambdahttp"
	"toolgate/internal/rig"
)

// template is template.yaml, with each !Ref and !GetAtt read as its plain text.
type template struct{ *jsontree.Value }

func readFile(t *testing.T, name string) *jsontree.Value {
	tree, err := docfile.Read(os.Open, filepath.Join(rig.Root(), name), docfile.ServiceFile)
	check(t, err)
	return tree
}

func readTemplate(t *testing.T) template { return template{readFile(t, "template.yaml")} }

func (tpl template) at(path string) *jsontree.Value { return tpl.At(strings.Split(path, "/")) }

// function is what the template says of one function.
type function struct {
	resource string
	// routes are in http.ServeMux's form.
	routes, settings []string
	// grants holds, for each "table action", the partitions that it is limited to, if it is.
	grants map[string][]string
}

func (tpl template) functions() map[string]*function {
	all := map[string]*function{}
	for name, resource := range tpl.Get("Resources").Members() {
		if resource.Get("Type").Str() != "AWS::Serverless::Function" {
			continue
		}
		properties := template{resource.Get("Properties")}
		f := &function{resource: name, grants: map[string][]string{}}
		f.settings = slices.Concat(tpl.at("Globals/Function/Environment/Variables").Names(), properties.at("Environment/Variables").Names())
		for _, event := range properties.Get("Events").Members() {
			route := event.Get("Properties").Get("Method").Str() + " " + event.Get("Properties").Get("Path").Str()
			f.routes = append(f.routes, strings.NewReplacer("ANY ", "", "{proxy+}", "").Replace(route))
		}
		for _, statement := range properties.at("Policies/0/Statement").Elements() {
			table, isTable := strings.CutSuffix(statement.Get("Resource").Str(), "Table.Arn")
			for _, action := range statement.Get("Action").Strings() {
				if isTable || strings.HasPrefix(action, "dynamodb:") {
					f.grants[strings.ToLower(table)+" "+action] = template{statement}.at("Condition/ForAllValues:StringLike/dynamodb:LeadingKeys").Strings()
				}
			}
		}
		all[strings.ToLower(strings.TrimSuffix(name, "Function"))] = f
	}
	return all
}

func (f *function) allows(r *rig.DynamoRequest) bool {
	return !slices.ContainsFunc(r.Accesses, func(a rig.Access) bool {
		partitions, granted := f.grants[tableOf(a)+" "+a.Action]
		matches := func(pattern string) bool { ok, _ := path.Match(pattern, a.Partition); return ok }
		return !granted || partitions != nil && !slices.ContainsFunc(partitions, matches)
	})
}

// Every test on Lambda runs under the policies, so this one need only show that each grant is used.
func TestPoliciesGrantNothingUnused(t *testing.T) {
	w := onLambda(t)
	w.publish(demo.TasksFile)
	s := w.connect(`{"user":"u1","per_minute":100}`)
	s.tools()
	w.record(s.call("ok", "tasks_list", `{}`).about.TraceID)
	w.admin(200, "GET /calls", "")
	w.admin(200, "POST /versions/tasks/1/try", `{"operation":"list"}`)
	w.admin(200, "DELETE /hosts/"+w.up.host, "")
	equal(w, send("POST", w.urls[0]+"/admin/versions/tasks/1/unpublish", w.key(`{"user":"ops","admin":true}`), "").status, 200)
	used := map[string]map[string]bool{"mcp": {}, "admin": {}, "unpublish": {}}
	for _, r := range w.proxy.Drain() {
		for _, a := range r.Accesses {
			used[r.KeyID][tableOf(a)+" "+a.Action] = true
		}
	}
	for name, f := range readTemplate(t).functions() {
		equal(t, slices.Sorted(maps.Keys(used[name])), slices.Sorted(maps.Keys(f.grants)))
	}
}

func TestTemplateAgreesWithTheCode(t *testing.T) {
	tpl := readTemplate(t)
	functions := tpl.functions()
	equal(t, functions["mcp"].routes, []string{"/mcp", "/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp"})
	equal(t, functions["admin"].routes, []string{"/admin/"})
	equal(t, functions["unpublish"].routes, []string{adminapi.UnpublishPattern})

	declared := []string{app.EnvURL, app.EnvAdminToken} // the command's own
	for name, f := range functions {
		declared = append(declared, f.settings...)
		equal(t, tpl.at("Resources/"+f.resource+"/Metadata/BuildMethod").Str(), "makefile")
		equal(t, tpl.at("Resources/"+f.resource+"/Properties/CodeUri").Str(), ".")
		equal(t, tpl.at("Resources/"+f.resource+"/Properties/Timeout"), nil)
		recipe, err := exec.Command("make", "-n", "-C", rig.Root(), "build-"+f.resource, "ARTIFACTS_DIR=out").Output()
		check(t, err)
		contains(t, string(recipe), "GOOS=linux GOARCH="+tpl.at("Globals/Function/Architectures/0").Str(), `-o "out/bootstrap" ./functions/`+name+"\n")
	}
	slices.Sort(declared)
	equal(t, slices.Compact(declared), slices.Sorted(slices.Values(append([]string{"AWS_ENDPOINT_URL_DYNAMODB"}, app.Names...))))

	seconds, _ := tpl.at("Globals/Function/Timeout").Int()
	equal(t, time.Duration(seconds)*time.Second, app.RequestTimeout)
	if longest := contract.MaxTimeoutMS*time.Millisecond + gateway.RecordReserve + lambdahttp.ReplyReserve; longest >= app.RequestTimeout || seconds >= 30 {
		t.Errorf("a call can take %v, the function %d s and API Gateway 30 s", longest, seconds)
	}
	equal(t, tpl.at("Resources/CallsTable/Properties/TimeToLiveSpecification/AttributeName").Str(), "expires")

	local := readFile(t, "infra/sam-local.env.json").Get("Parameters")
	for _, name := range local.Names() {
		equal(t, slices.Contains(declared, name), true)
	}
	equal(t, local.Get(app.EnvAdminTokenHash).Str(), identity.Hash(rootToken))
}

func TestFunctionsLinkOnlyWhatTheyNeed(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "toolgate/functions/...").Output()
	check(t, err)
	contains(t, string(linked), "toolgate/internal/call/gateway")
	lacks(t, string(linked), "bbolt", "toolgate/internal/entry/cli", "openapi", "cobra", "yaml")
}

func TestFunctionNamesTheSettingsAtFault(t *testing.T) {
	cmd := exec.Command(binary(t, "admin"))
	cmd.Env = []string{"AWS_EC2_METADATA_DISABLED=true", "TOOLGATE_CATALOG_TABLE=a", "TOOLGATE_CALS_TABLE=b"}
	out, _ := cmd.CombinedOutput()
	equal(t, cmd.ProcessState.ExitCode(), 1)
	contains(t, string(out), "TOOLGATE_CALS_TABLE is not a setting", "TOOLGATE_CALLS_TABLE must be set", "TOOLGATE_ADMIN_TOKEN_SHA256 must be set")
}

func TestEventsReplay(t *testing.T) {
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
		if made := (response{body: reply.Body}).at("/token"); made != nil {
			token = made.Text
		}
		got = append(got, fmt.Sprint(reply.StatusCode, " ", regexp.MustCompile(`notes_get|invalid_argument|unpublished`).FindString(reply.Body)))
	}
	equal(t, got, []string{"200 ", "201 ", "200 ", "201 notes_get", "201 ", "200 notes_get", "200 invalid_argument", "200 unpublished"})
}

func TestAlarmsWatchMetricsThatTheLogEmits(t *testing.T) {
	w := onLambda(t)
	w.publish(demo.CaseFile)
	s := w.connect(agent)
	s.call("contract_violation", "case_lookup_context", `{"case_id":"C-TWICE","fields":["region"]}`)
	w.breakTable("catalog")
	s.protocolError(-32603, "case_lookup_context")
	lines := w.callLines(2)
	for i, alarm := range []string{"ContractViolationAlarm", "GatewayFaultAlarm"} {
		watched, line := template{readTemplate(t).at("Resources/" + alarm + "/Properties")}, template{lines[i]}
		directive := template{line.at("_aws/CloudWatchMetrics/0")}
		equal(t, directive.Get("Namespace").Str(), watched.Get("Namespace").Str())
		equal(t, directive.at("Dimensions/1").Strings(), column(watched.Get("Dimensions"), "Name"))
		equal(t, line.Get("code").Str(), watched.at("Dimensions/1/Value").Str())
		equal(t, line.Get("function").Str(), "function")
		equal(t, line.Get(watched.Get("MetricName").Str()).String(), "1")
		equal(t, column(directive.Get("Metrics"), "Name"), []string{"Calls", "Errors", "Latency"})
		equal(t, line.Get("Errors").String() == "1" && line.Get("Latency").Is(jsontree.Number) && line.at("_aws/Timestamp").Is(jsontree.Number), true)
	}
}

// callLines waits for the log to hold n lines of calls, as a process's output comes through a pipe.
func (w *world) callLines(n int) (lines []*jsontree.Value) {
	w.Helper()
	for deadline := time.Now().Add(10 * time.Second); len(lines) < n && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		lines = nil
		for text := range strings.Lines(w.log.String()) {
			if line, _ := jsontree.Parse([]byte(text)); line.Get("msg").Str() == "call" {
				lines = append(lines, line)
			}
		}
	}
	equal(w, len(lines), n)
	return lines
}
