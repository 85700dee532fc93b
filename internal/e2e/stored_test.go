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
	"toolgate/internal/rig"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/dynamo"
)

// Each folder under testdata/stores holds what one release stored, and the answers that it gave.
// They are never rewritten: a release that changes the format adds a folder.
var writeStores = flag.String("write-stores", "", "write this release's stores into a new folder of this name under testdata/stores")

var storesDir = filepath.Join(rig.Root(), "testdata", "stores")

func TestStoresOfEarlierReleasesOpenWhole(t *testing.T) {
	folders, _ := filepath.Glob(storesDir + "/*")
	if len(folders) == 0 {
		t.Fatal("there are no stores to open")
	}
	for _, folder := range folders {
		name := "testdata/stores/" + filepath.Base(folder)
		t.Run(filepath.Base(folder)+"/embedded", func(t *testing.T) {
			dir := t.TempDir()
			check(t, os.CopyFS(dir, os.DirFS(folder+"/embedded")))
			embeddedIn(t, dir).answersAsBefore(readFile(t, name+"/embedded/answers.json"))
		})
		t.Run(filepath.Base(folder)+"/dynamodb", func(t *testing.T) {
			w := onDynamo(t)
			restore(t, w.catalog, readFile(t, name+"/dynamodb/catalog.json"))
			restore(t, w.calls, readFile(t, name+"/dynamodb/calls.json"))
			w.answersAsBefore(readFile(t, name+"/dynamodb/answers.json"))
		})
	}
}

var storedRoutes = []string{"/hosts", "/versions", "/versions/case/1", "/versions/tasks/1", "/versions/s/2", "/tools", "/keys", "/events", "/calls"}

func (w *world) answers(token string) *jsontree.Value {
	answers := jsontree.NewObject().Add("token", jsontree.NewString(token)).Add("tools/list", w.post(token, listMessage).at("/result"))
	for _, route := range storedRoutes {
		answers.Add(route, w.admin(200, "GET "+route, "").at(""))
	}
	return answers
}

// covers allows only for members that a later release has added.
func covers(now, before *jsontree.Value) bool {
	if now == nil || len(before.Items) == 0 || before.Kind == jsontree.Array && len(now.Elements()) != len(before.Items) {
		return jsontree.Equal(now, before)
	}
	for i, item := range before.Items {
		if before.Kind == jsontree.Array && !covers(now.Items[i], item) || before.Kind == jsontree.Object && !covers(now.Get(before.Keys[i]), item) {
			return false
		}
	}
	return true
}

func (w *world) answersAsBefore(before *jsontree.Value) {
	token := before.Get("token").Str()
	for route, now := range w.answers(token).Members() {
		if was := before.Get(route); was != nil && !covers(now, was) {
			w.Errorf("%s was\n%s\nand is\n%s", route, was, now)
		}
	}
	// The same content still has the same digest, the contracts still run, and the store still changes.
	w.admin(200, "POST /versions", before.Get("/versions/case/1").Get("document").String())
	s := w.connectTo(0, token, "2026-07-28")
	contains(w, s.call("invalid_argument", "case_lookup_context", `{"case_id":""}`).text, "minLength")
	w.refused(409, "name_taken", "POST /tools", `{"name":"s_gone","service":"case","version":"1"}`)
	w.admin(200, "POST /versions/case/1/unpublish", "")
	s.protocolError(-32602, "case_lookup_context")
}

func restore(t *testing.T, table store.Table, items *jsontree.Value) {
	for _, item := range items.Elements() {
		attributes := map[string]types.AttributeValue{}
		for name, value := range item.Members() {
			if attributes[name] = (&types.AttributeValueMemberS{Value: value.Text}); value.Is(jsontree.Number) {
				attributes[name] = &types.AttributeValueMemberN{Value: value.Text}
			}
		}
		_, err := table.(*dynamo.Table).Client.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &table.(*dynamo.Table).Name, Item: attributes})
		check(t, err)
	}
}

func scan(t *testing.T, table store.Table) *jsontree.Value {
	out, err := table.(*dynamo.Table).Client.Scan(t.Context(), &dynamodb.ScanInput{TableName: &table.(*dynamo.Table).Name})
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
	w.admin(200, "DELETE /tools/s_gone", "")
	w.draft(service("s", "2", "get POST /x"))
	token := w.key(`{"user":"ユーザー","tenant":"t1","roles":["agent"],"claims":{"desk":7},"tools":["*"],"per_minute":99,"expires_at":"2999-01-01T00:00:00Z"}`)
	s := w.connectTo(0, token, "2026-07-28")
	s.call("ok", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`)
	w.admin(200, "POST /versions/s/2/try", `{"write":true}`)
	w.admin(200, "POST /versions/s/1/unpublish", "")
	s.protocolError(-32602, "s_get")
	return w.answers(token)
}

func TestWriteStores(t *testing.T) {
	const keep = "TOOLGATE_CALL_RETENTION_DAYS=36500"
	dir := filepath.Join(t.TempDir(), "stores") // without the flag, the writer is only exercised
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
