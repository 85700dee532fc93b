//go:build slow

package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/demo"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/dynamo"
)

var writeStores = flag.String("write-stores", "",
	"write this release's stores into a new folder of this name under testdata/stores")

func init() {
	storedBackEnds = append(storedBackEnds, storedBackEnd{name: "dynamodb", open: openStoredDynamo})
}

func openStoredDynamo(t *testing.T, folder string) *world {
	w := onDynamo(t)
	restore(t, w.catalog, readFile(t, folder+"/catalog.json"))
	restore(t, w.calls, readFile(t, folder+"/calls.json"))
	return w
}

// restore puts the items that scan returned into a table on DynamoDB. Both go around the product's
// own encoding, so that a change to it cannot hide itself.
func restore(t *testing.T, table store.Table, items *jsontree.Value) {
	onAWS := table.(*dynamo.Table)
	for _, item := range items.Elements() {
		attributes := map[string]types.AttributeValue{}
		for name, value := range item.Members() {
			if value.Is(jsontree.Number) {
				attributes[name] = &types.AttributeValueMemberN{Value: value.Text}
			} else {
				attributes[name] = &types.AttributeValueMemberS{Value: value.Text}
			}
		}

		_, err := onAWS.Client.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &onAWS.Name, Item: attributes})
		check(t, err)
	}
}

// scan returns the items of a small table on DynamoDB, each as an object of its attributes.
func scan(t *testing.T, table store.Table) *jsontree.Value {
	onAWS := table.(*dynamo.Table)
	out, err := onAWS.Client.Scan(t.Context(), &dynamodb.ScanInput{TableName: &onAWS.Name})
	check(t, err)

	items := jsontree.NewArray()
	for _, attributes := range out.Items {
		item := jsontree.NewObject()
		for name, value := range attributes {
			if number, ok := value.(*types.AttributeValueMemberN); ok {
				item.Add(name, &jsontree.Value{Kind: jsontree.Number, Text: number.Value})
			} else {
				item.Add(name, jsontree.NewString(value.(*types.AttributeValueMemberS).Value))
			}
		}
		items.Items = append(items.Items, item)
	}
	return items
}

// fill stores one of every kind of item, and returns the answers.
func (w *world) fill() *jsontree.Value {
	w.publish(demo.CaseFile, demo.TasksFile, service("s", "1", "get GET /x", "gone GET /y"))
	w.publish(service("second", "1", "add POST /x/{id} destructive: false, "+
		"input_schema: {type: object, required: [id], properties: {id: {}, q: {}}}, "+
		"params: {id: {encode_slash: true}, q: {in: query, style: json}}"))
	w.admin(200, "DELETE /tools/s_gone", "")
	w.draft(service("s", "2", "get POST /x"))

	w.publish(otherFile(), remoteService("remote", "timeout_ms: 500"))
	w.admin(200, "POST /tools/t_a/disable", "")
	w.admin(201, "POST /tools", `{"name":"by_hand","service":"t","version":"4","operation":"b"}`)
	w.admin(200, "PUT /toolsets/some", `{"tools":["t_*"],"instructions":"Be brief.","search":true}`)
	w.key(`{"user":"scoped","admin":true,"scope":{"services":["t"],"read_only":true}}`)
	withRefunds(w).approved("250")

	token := w.key(`{"user":"ユーザー","tenant":"t1","roles":["agent"],"claims":{"desk":7},` +
		`"write":true,"tools":["*"],"per_minute":99,"expires_at":"2999-01-01T00:00:00Z"}`)

	s := w.connectTo(0, token, "2026-07-28")
	s.call("ok", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`)
	w.admin(200, "POST /versions/s/2/try", `{"write":true}`)
	w.admin(200, "POST /versions/s/1/unpublish", "")
	s.protocolError(-32602, "s_get")
	return w.answers(token)
}

// With -write-stores, this adds this release's folder to testdata/stores. Without the flag it writes
// to a temporary folder, to show that the writer still works. It is not parallel, because another
// test may be reading testdata/stores.
func TestWriteStores(t *testing.T) {
	const keep = "TOOLGATE_CALL_RETENTION_DAYS=36500"
	dir := filepath.Join(t.TempDir(), "stores")
	if *writeStores != "" {
		dir = filepath.Join(storesDir, *writeStores)
	}
	for _, folder := range []string{dir, dir + "/embedded", dir + "/dynamodb"} {
		check(t, os.Mkdir(folder, 0o755))
	}
	save := func(name string, value *jsontree.Value) {
		data, err := docfile.JSON(value)
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}

	save("embedded/answers.json", embeddedIn(t, dir+"/embedded", keep).fill())

	w := onDynamo(t, keep)
	save("dynamodb/answers.json", w.fill())
	save("dynamodb/catalog.json", scan(t, w.catalog))
	save("dynamodb/calls.json", scan(t, w.calls))
}
