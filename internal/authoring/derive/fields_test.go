package derive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contracttest"
)

func TestFields(t *testing.T) {
	t.Parallel()
	const issue = `{id: 1, title: t, body: b, url: u, html_url: h, node_id: n, a: 1, b: 1, c: 1, d: 1, e: 1, f: 1,
		g: 1, h: 1, i: 1, j: 1, k: 1, user: {id: 2, login: l, name: n, email: e, is_admin: true}}`
	tests := []struct {
		name  string
		reply string
		want  string
	}{
		{
			name:  "one record",
			reply: issue,
			want:  "/id /title /body /html_url /a /b /c /d /e /f /g /h /i /j /k /user/id /user/login /user/name",
		},
		{
			name:  "less of it in a list",
			reply: "[" + issue + "]",
			want:  "/*/id /*/title /*/a /*/b /*/c /*/d /*/e /*/f /*/g /*/h /*/i /*/j /*/user/id /*/user/login",
		},
		{
			name:  "an object with no id is part of its record",
			reply: `{id: 1, address: {street: s, city: c}}`,
			want:  "/id /address/street /address/city",
		},
		{
			name:  "the lines of an order",
			reply: `{id: 1, lines: [{id: 2, quantity: 3, gift_wrap: true}]}`,
			want:  "/id /lines/*/id /lines/*/quantity",
		},
		{
			name:  "a record in an envelope",
			reply: `{ok: true, channel: {id: 1, topic: t}}`,
			want:  "/ok /channel/id /channel/topic",
		},
		{
			name:  "attributes",
			reply: `{data: [{id: 1, attributes: {name: n, colour: c}, links: {self: s}}], meta: {total: 3, page: 1}}`,
			want:  "/data/*/id /data/*/attributes/name /data/*/attributes/colour /meta/total",
		},
		{
			name:  "a record with a list is no list",
			reply: `{first_name: f, last_name: l, start_date: d, total_price: 1, roles: [{id: 1, rank: 2}]}`,
			want:  "/first_name /last_name /start_date /total_price /roles/*/id",
		},
		{name: "a hash beside its salt", reply: `{id: 1, hash: h, salt: s}`, want: "/id"},
		{
			name:  "several lists",
			reply: `{users: [{id: 1, bio: b}], teams: [{id: 2, motto: m}]}`,
			want:  "/users/*/id /users/*/bio /teams/*/id /teams/*/motto",
		},
		{name: "settings by name", reply: `{id: 1, env: [{name: DB_PASSWORD, value: v}]}`, want: "/id"},
		{
			name:  "a nested record with no name",
			reply: `{id: 1, comments: [{id: 2, body: b, edited: true}]}`,
			want:  "/id /comments/*/id /comments/*/body",
		},
		{name: "a list of secrets", reply: `{backup_codes: [a, b]}`, want: "/{scalar}"},
		{name: "a record's only link is its content", reply: `[{id: 1, url: u}]`, want: "/*/id /*/url"},
		{name: "unless it may hold the secret beside it", reply: `{id: 1, url: u, token: t}`, want: "/id"},
		{
			name:  "what is null or empty may become anything",
			reply: `{id: 1, closed_by: null, watchers: []}`,
			want:  "/id /closed_by/{scalar} /watchers/*/{scalar}",
		},
		{
			name:  "names that are data",
			reply: `{"2031-04-09": {id: 1, password: p}, "a@example.com": {id: 2}}`,
			want:  "/{*}/id",
		},
		{
			name:  "a list that the gateway cannot page shows that it goes on",
			reply: `{items: [{id: 1}], has_more: true}`,
			want:  "/items/*/id /has_more",
		},
		{
			name:  "the content of a credential",
			reply: `{api_keys: [{id: 1, key: k, value: v}]}`,
			want:  "/api_keys/*/id",
		},
		{
			name: "values that look secret",
			reply: `{id: 1, a: eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.x, b: "postgres://u:p@h/d", c: [sk_live_abcdefghi],
		d: Bearer abc, e: "https://h/x?token=abc"}`,
			want: "/id",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			reply := strings.ReplaceAll(test.reply, "\n\t\t", " ")
			checkEqual(t, strings.Join(fromExample(t, "", reply).Result.Fields, " "), test.want)
		})
	}
}

var secretNames = strings.Fields(`password Passwd user_pwd clientSecret ACCESS_TOKEN refreshtoken x-api-key private_key
	AWSAccessKeyId credentials connection_string recovery_codes otp cvv ssn authorization session_id password_hash
	cookie pin routing_key leader_pin recovery_link extra_headers db_pass passHash appkey basic_auth creds
	sms_code card_no recovery_phrase`)

func TestNamesOfSecrets(t *testing.T) {
	t.Parallel()
	for _, name := range secretNames {
		derived := fromExample(t, "", fmt.Sprintf(`{id: 1, %s: x}`, name))
		checkEqual(t, strings.Join(derived.Result.Fields, " "), "/id")
		checkContains(t, strings.Join(derived.LeftOut, " "), "may be secret: /"+name)
	}

	harmless := []string{
		`secretary: x`, `total_tokens: 3`, `token_count: 3`, `password_changed_at: x`,
		`key: ABC-1`, `public_key: x`, `project_key: x`, `pin_order: 1`, `author: x`, `passenger: x`,
		`monkey: x`, `pass_rate: 1`, `env: prod`,
	}
	for _, member := range harmless {
		name, _, _ := strings.Cut(member, ":")
		if !slices.Contains(fromExample(t, "", "{id: 1, "+member+"}").Result.Fields, "/"+name) {
			t.Errorf("%s is left out", name)
		}
	}
}

func TestSignsOfFailure(t *testing.T) {
	t.Parallel()
	tests := map[string]string{
		`{ok: true, channel: {id: 1}}`:           `{"at":"/ok","equals":false}`,
		`{success: true, message: m, data: [1]}`: `{"at":"/success","equals":false}`,
		`{data: {a: 1}, errors: []}`:             `{"at":"/errors"}`,
		`{errcode: 0, errmsg: ok, data: {a: 1}}`: `{"at":"/errcode"}`,
		// These tell how something else went.
		`{id: 1, success: true, message: m}`: "null",
		`{imported: 3, errors: []}`:          "null",
	}
	for reply, want := range tests {
		checkEqual(t, fromExample(t, "", reply).Rules().Get("fails_if").String(), want)
	}
}

// This test is not parallel, because contracttest.Check sets flags.
func TestAReplyPassesItsOwnRulesWithoutItsSecrets(t *testing.T) {
	const marker = "s3cr3t"
	names := strings.Fields("id name data items metadata labels url * {*} 7 a/b password token")
	values := contracttest.Object(names, 4)
	operation := contracttest.Compile(t, "")

	contracttest.Check(t, func(t *rapid.T) {
		reply := withSecrets(values.Draw(t, "reply"), marker).Append(nil)
		derived, err := derive.FromReply(operation, derive.LiveReply{Status: 200, Text: reply})
		if err != nil {
			t.Skip(err)
		}

		changed := *operation
		changed.Contract = new(*operation.Contract)
		changed.Operation.Result = derived.Result
		for _, field := range derived.Result.Fields {
			pointer, _ := jsontree.ParsePointer(field)
			changed.Fields = append(changed.Fields, pointer)
		}

		passed, failure := result.Check(&changed, jsontree.NewObject(), &result.Reply{Status: 200, Body: reply})
		if failure != nil {
			t.Fatalf("%s under %s: %s", reply, derived.Rules(), failure.Reason)
		}
		if strings.Contains(string(passed.Data), marker) {
			t.Fatalf("%s under %s gives %s", reply, derived.Rules(), passed.Data)
		}
	})
}

// withSecrets returns a value in which each password and token is a marker.
func withSecrets(v *jsontree.Value, marker string) *jsontree.Value {
	changed := v.Copy()
	for i, item := range v.Items {
		changed.Items[i] = withSecrets(item, marker)
		if key := v.Token(i); key == "password" || key == "token" {
			changed.Items[i] = jsontree.NewString(marker)
		}
	}
	return changed
}
