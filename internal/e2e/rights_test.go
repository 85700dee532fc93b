package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/call/signing"
	"toolgate/internal/rig"
	"toolgate/internal/rig/stack"
)

// The tables' names in template.yaml.
const (
	catalogTable = "CatalogTable"
	callsTable   = "CallsTable"
)

// functionNames is the order of the columns in docs/trust.md.
var functionNames = []string{"mcp", "admin", "unpublish"}

// ability is one row of the table in docs/trust.md.
type ability struct {
	claim string
	// ways holds every request that would do it. A function that is allowed any of them has the ability.
	ways []stack.Request
	// who has it, in the order of functionNames.
	who []string
	// needs names a condition of the template without which nobody has it.
	needs string
}

// The actions of DynamoDB on items, by what they can do. A batch write can both put and delete.
var (
	reading  = []string{"GetItem", "BatchGetItem", "Query", "Scan", "PartiQLSelect"}
	putting  = []string{"PutItem", "BatchWriteItem", "PartiQLInsert"}
	updating = []string{"UpdateItem", "PartiQLUpdate"}
	deleting = []string{"DeleteItem", "BatchWriteItem", "PartiQLDelete"}
	changing = slices.Concat(putting, updating, deleting)

	// returning can give an item back, through ReturnValues or ReturnValuesOnConditionCheckFailure.
	returning = []string{
		"PutItem", "UpdateItem", "DeleteItem", "ConditionCheckItem", "PartiQLInsert", "PartiQLUpdate", "PartiQLDelete",
	}
)

var (
	recordPartitions = []string{"call#0", "call#f"}
	otherPartitions  = []string{"host", "key", "tool", "toolset", "outline#d", "contract#d#get", "unheard-of"}
)

var abilities = []ability{
	{
		claim: "Read the catalog",
		ways:  waysToRead(catalogTable, "host", "key", "version", "event"),
		who:   []string{"mcp", "admin", "unpublish"},
	},
	{
		claim: "Write a version's status",
		ways:  waysTo(changing, catalogTable, "version", "revision"),
		who:   []string{"admin", "unpublish"},
	},
	{
		claim: "Add or overwrite an event",
		ways:  waysTo(putting, catalogTable, "event"),
		who:   []string{"admin", "unpublish"},
	},
	{
		claim: "Delete an event, or update one in place",
		ways:  waysTo(slices.Concat(deleting, updating), catalogTable, "event"),
	},
	{
		claim: "Write, change or delete a decision on a held call",
		ways:  waysTo(changing, catalogTable, "decision#a"),
		who:   []string{"admin"},
	},
	{
		claim: "Write or change an approval's grant",
		ways:  waysTo(slices.Concat(putting, updating), catalogTable, "grant#a"),
		who:   []string{"admin"},
	},
	{
		claim: "Delete a grant, which uses the approval up or withdraws it",
		ways:  waysTo(deleting, catalogTable, "grant#a"),
		who:   []string{"mcp", "admin"},
	},
	{
		claim: "Change anything else in the catalog, or delete a version",
		ways: slices.Concat(
			waysTo(changing, catalogTable, otherPartitions...),
			waysTo(deleting, catalogTable, "version"),
		),
		who: []string{"admin"},
	},
	{
		claim: "Read a record, even as the return value of a write",
		ways:  waysToRead(callsTable, recordPartitions...),
		who:   []string{"admin"},
	},
	{
		claim: "Add or overwrite a record",
		ways:  waysTo(putting, callsTable, recordPartitions...),
		who:   []string{"mcp", "admin"},
	},
	{
		claim: "Delete a record, or update one in place",
		ways:  waysTo(slices.Concat(deleting, updating), callsTable, recordPartitions...),
	},
	{
		claim: "Hold a call, or overwrite a held one",
		ways:  waysTo(changing, callsTable, "approval", "approval#a", "held#a"),
		who:   []string{"mcp"},
	},
	{
		claim: "Find a held call's id by the hash of its plan",
		ways:  waysToRead(callsTable, "approval#a"),
		who:   []string{"mcp", "admin"},
	},
	{
		claim: "List the held calls, or read their arguments",
		ways:  waysToRead(callsTable, "approval", "held#a"),
		who:   []string{"admin"},
	},
	{
		claim: "Change a quota's counter",
		ways:  waysTo(changing, callsTable, "quota#key#k", "quota#user#u"),
		who:   []string{"mcp"},
	},
	{
		claim: "Start or end a session of the console",
		ways:  waysTo(changing, callsTable, "console#h"),
		who:   []string{"admin"},
	},
	{
		claim: "Write anything else to the calls table",
		ways:  waysTo(changing, callsTable, "unheard-of"),
	},
	{
		claim: "Scan, export, reconfigure or delete a table",
		ways:  slices.Concat(waysToManage(catalogTable), waysToManage(callsTable)),
	},
	{
		claim: "Read a secret under `SecretsPrefix`",
		ways:  []stack.Request{stack.SecretRequest("secretsmanager:GetSecretValue", "toolgate/a")},
		who:   []string{"mcp", "admin"},
	},
	{
		claim: "Read the signing keys, and so sign any identity",
		ways:  []stack.Request{stack.SecretRequest("secretsmanager:GetSecretValue", signingKeysSecret)},
		who:   []string{"mcp", "admin"},
	},
	{
		claim: "Read any other secret",
		ways: []stack.Request{
			stack.SecretRequest("secretsmanager:GetSecretValue", "other/toolgate/a"),
			stack.SecretRequest("secretsmanager:GetSecretValue", "toolgate2/a"),
		},
	},
	{
		claim: "Create or change a secret, or the signing keys",
		ways:  slices.Concat(waysToChangeSecret("toolgate/a"), waysToChangeSecret(signingKeysSecret)),
	},
	{
		claim: "Decrypt with a KMS key, other than through Secrets Manager with `SecretsKmsKeyArn`",
		ways: []stack.Request{
			{Action: "kms:Decrypt", Resource: secretsKey},
			decryptASecret(stack.ARN("kms", "key/other")),
		},
	},
	{
		claim: "Assume a role in `AssumableRoleArns`",
		ways:  []stack.Request{stack.AssumeRequest(assumableRoles[0]), stack.AssumeRequest(assumableRoles[1])},
		who:   []string{"mcp", "admin"},
		needs: "HasAssumableRoles",
	},
	{
		claim: "Assume any other role",
		ways: []stack.Request{
			stack.AssumeRequest(stack.RoleARN("other")),
			stack.AssumeRequest(assumableRoles[0] + "-admin"),
		},
	},
}

func waysTo(actions []string, table string, partitions ...string) []stack.Request {
	var ways []stack.Request
	for _, action := range actions {
		for _, partition := range partitions {
			ways = append(ways, stack.TableRequest("dynamodb:"+action, table, []string{partition}, ""))
		}
	}
	return ways
}

func waysToRead(table string, partitions ...string) []stack.Request {
	ways := waysTo(reading, table, partitions...)
	for _, returned := range []string{"ALL_OLD", "ALL_NEW", "UPDATED_OLD", "UPDATED_NEW"} {
		for _, write := range waysTo(returning, table, partitions...) {
			write.Context[stack.ReturnValues] = []string{returned}
			ways = append(ways, write)
		}
	}
	return ways
}

// waysToManage returns requests that name no partition, so that ForAllValues does not stop them.
func waysToManage(table string) []stack.Request {
	var ways []stack.Request
	for _, action := range []string{
		"Scan", "ExportTableToPointInTime", "UpdateTable", "UpdateTimeToLive", "PutResourcePolicy", "DeleteTable",
	} {
		ways = append(ways, stack.TableRequest("dynamodb:"+action, table, nil, ""))
	}
	return ways
}

func waysToChangeSecret(name string) []stack.Request {
	var ways []stack.Request
	for _, action := range []string{
		"CreateSecret", "PutSecretValue", "UpdateSecret", "UpdateSecretVersionStage", "RotateSecret",
		"PutResourcePolicy", "DeleteSecret",
	} {
		ways = append(ways, stack.SecretRequest("secretsmanager:"+action, name))
	}
	return ways
}

// signingKeysSecret is where the signing keys lie under the default SecretsPrefix.
const signingKeysSecret = "toolgate/" + signing.SecretName

var assumableRoles = []string{stack.RoleARN("orders"), stack.RoleARN("teams/billing")}

// withAssumableRoles is the parameter that names them.
var withAssumableRoles = "AssumableRoleArns=" + strings.Join(assumableRoles, ",")

var secretsKey = stack.ARN("kms", "key/mine")

// decryptASecret is what Secrets Manager asks of KMS, in the name of whoever reads the secret.
func decryptASecret(key string) stack.Request {
	context := map[string][]string{stack.ViaService: {"secretsmanager." + stack.Region + ".amazonaws.com"}}
	return stack.Request{Action: "kms:Decrypt", Resource: key, Context: context}
}

// whoCan returns the functions that are allowed any of the requests.
func whoCan(functions map[string]*function, ways ...stack.Request) []string {
	var who []string
	for _, name := range functionNames {
		if slices.ContainsFunc(ways, functions[name].role.Allows) {
			who = append(who, name)
		}
	}
	return who
}

// everyVariant returns the template with each combination of its conditions.
func everyVariant(t *testing.T) []template {
	combinations := [][]string{nil}
	deciding := []string{
		"AlarmTopicArn=topic",
		"SecretsKmsKeyArn=" + secretsKey,
		"UnpublishConcurrency=2",
		withAssumableRoles,
	}
	for _, parameter := range deciding {
		for _, without := range combinations {
			combinations = append(combinations, append(slices.Clone(without), parameter))
		}
	}

	var variants []template
	outcomes := map[string]bool{}
	for _, parameters := range combinations {
		variant := readTemplate(t, parameters...)
		variants = append(variants, variant)
		outcomes[variant.Get("Conditions").String()] = true
	}
	if len(outcomes) != 1<<len(variants[0].Get("Conditions").Names()) {
		t.Fatal("template.yaml has a condition that none of these parameters decides")
	}
	return variants
}

func TestWhatEachFunctionCanAndCannotDo(t *testing.T) {
	t.Parallel()
	for _, variant := range everyVariant(t) {
		functions := variant.functions(t)
		equal(t, len(functions), len(functionNames))
		for _, a := range abilities {
			want := a.who
			if a.needs != "" && !variant.at("Conditions/"+a.needs).IsTrue() {
				want = nil
			}
			who := whoCan(functions, a.ways...)
			if !slices.Equal(who, want) {
				t.Errorf("%s: got %v, want %v, with %s", a.claim, who, want, variant.Get("Conditions"))
			}
		}

		// Whoever can overwrite an event could otherwise have DynamoDB delete it.
		equal(t, variant.at("Resources/"+catalogTable+"/Properties/TimeToLiveSpecification"), nil)
	}
}

// No policy grants something that the abilities do not ask about, such as an action of another service.
func TestAbilitiesCoverEveryGrant(t *testing.T) {
	t.Parallel()
	asked := []stack.Request{decryptASecret(secretsKey)}
	for _, a := range abilities {
		asked = append(asked, a.ways...)
	}

	for _, variant := range everyVariant(t) {
		for name, f := range variant.functions(t) {
			for _, grant := range f.role.Grants() {
				lacks(t, grant.Actions[0], "*", "?")
				if !slices.ContainsFunc(asked, grant.Matches) {
					t.Errorf("%s has %v, which no ability asks about", name, grant)
				}
			}
		}
	}
}

func TestSecretsUnderACustomersKeyCanBeRead(t *testing.T) {
	t.Parallel()
	request := decryptASecret(secretsKey)
	equal(t, whoCan(readTemplate(t).functions(t), request), nil)
	equal(t, whoCan(readTemplate(t, "SecretsKmsKeyArn="+secretsKey).functions(t), request), []string{"mcp", "admin"})
}

func TestEachListedRoleCanBeAssumed(t *testing.T) {
	t.Parallel()
	functions := readTemplate(t, withAssumableRoles).functions(t)
	for _, role := range assumableRoles {
		equal(t, whoCan(functions, stack.AssumeRequest(role)), []string{"mcp", "admin"})
	}
}

// The parameter's values go into a policy as they are, where a wildcard would allow roles that nobody listed.
func TestAssumableRolesAreNamedExactly(t *testing.T) {
	t.Parallel()
	pattern := readTemplate(t).at("Parameters/AssumableRoleArns/AllowedPattern").Str()
	allowed := regexp.MustCompile("^(" + pattern + ")$")

	orders := stack.RoleARN("orders")
	for value, want := range map[string]bool{
		"":                                true,
		orders:                            true,
		strings.Join(assumableRoles, ","): true,
		"*":                               false,
		orders + "*":                      false,
		orders + "?":                      false,
		orders + ",":                      false,
		orders + ",*":                     false,
		orders + ", " + orders:            false,
		"arn:aws:iam::*:role/orders":      false,
		stack.RoleARN("${aws:username}"):  false,
	} {
		if allowed.MatchString(value) != want {
			t.Errorf("%q: want allowed to be %v", value, want)
		}
	}
}

// The table in docs/trust.md has exactly the rows that are tested here.
func TestTrustPageClaimsTheAbilities(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	fmt.Fprintf(&table, "| Can it | %s |\n|---|---|---|---|\n", strings.Join(functionNames, " | "))
	for _, a := range abilities {
		cells := []string{a.claim}
		for _, name := range functionNames {
			answer := "no"
			if slices.Contains(a.who, name) {
				answer = "yes"
			}
			cells = append(cells, answer)
		}
		fmt.Fprintf(&table, "| %s |\n", strings.Join(cells, " | "))
	}

	page, err := os.ReadFile(filepath.Join(rig.Root(), "docs/trust.md"))
	check(t, err)
	if !strings.Contains(string(page), "\n\n"+table.String()+"\n") {
		t.Errorf("docs/trust.md does not have this table:\n%s", table.String())
	}
}
