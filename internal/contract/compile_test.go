package contract_test

import (
	"slices"
	"testing"

	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

func TestCompileAllReportsEveryFault(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name         string
		operation    string
		wantPlaces   []string
		wantCompiled bool
	}{
		{name: "no fault", operation: `path: /x`, wantCompiled: true},
		{
			name:         "faults of the result leave the rest usable",
			operation:    `result: {schema: {$ref: other.json}, fields: [/a, b]}`,
			wantPlaces:   []string{"/result/schema/$ref", "/result/fields/1"},
			wantCompiled: true,
		},
		{
			name:       "the input schema and the path",
			operation:  `path: x, input_schema: {pattern: "("}`,
			wantPlaces: []string{"/input_schema/pattern", "/path"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := decode(t, "operations: [{"+test.operation+"}]").Contract(0)
			compiled, faults := contract.CompileAll(c)

			var places []string
			for _, fault := range faults {
				places = append(places, fault.At.String())
			}
			if !slices.Equal(places, test.wantPlaces) || (compiled != nil) != test.wantCompiled {
				t.Errorf("got faults at %q, and compiled = %t", places, compiled != nil)
			}

			_, err := contract.Compile(c)
			if (err != nil) != (len(faults) > 0) {
				t.Errorf("Compile gave %v", err)
			}
		})
	}
}

func TestWhereAnArgumentGoes(t *testing.T) {
	t.Parallel()
	const takesV = `input_schema: {type: object, required: [v], properties: {v: {}}}, `
	tests := []struct {
		name         string
		operation    string
		want         contract.Place
		wantExplodes bool
	}{
		{name: "GET", operation: `method: GET`, want: contract.InQuery, wantExplodes: true},
		{name: "DELETE", operation: `method: DELETE`, want: contract.InQuery, wantExplodes: true},
		{name: "POST", operation: `method: POST`, want: contract.InBody, wantExplodes: true},
		{name: "the path names it", operation: `method: POST, path: "/{v}"`, want: contract.InPath},
		{name: "by its wire name", operation: `path: "/{id}", params: {v: {name: id}}`, want: contract.InPath},
		{name: "params says where", operation: `params: {v: {in: header}}`, want: contract.InHeader},
		{name: "a style of its own", operation: `params: {v: {style: pipeDelimited}}`, want: contract.InQuery},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			param, declared := contracttest.Compile(t, takesV+test.operation).Param("v")
			if !declared || param.In != test.want || param.Explodes() != test.wantExplodes {
				t.Errorf("got %+v, declared = %t", param, declared)
			}
		})
	}
}

func TestDefaultsStayOutOfTheBody(t *testing.T) {
	t.Parallel()
	compiled := contracttest.Compile(t, `method: POST, params: {q: {in: query}}, input_schema: {
		properties: {field: {default: 1}, q: {$ref: "#/$defs/q"}}, $defs: {q: {default: 2}}}`)
	if compiled.Defaults.String() != `{"q":2}` {
		t.Errorf("got %s", compiled.Defaults)
	}
}

func TestMayUseName(t *testing.T) {
	t.Parallel()
	const (
		tenantInPath   = `path: "/{org_id}", inject: [{from: tenant, in: path, name: org_id}]`
		tenantInHeader = `inject: [{from: tenant, in: header, name: org}]`
		constant       = `method: POST, inject: [{value: 2, in: query, name: api}]`
		constantInForm = constant + `, body_type: multipart/form-data`
		fixedQuery     = `path: "/x?mode=safe"`
		keyInQuery     = `auth: {type: query, name: key, secret: s}`

		injected = "an injected value"
	)
	tests := []struct {
		name       string
		operation  string
		in         contract.Place
		wireName   string
		wantDenial string
	}{
		{name: "a free name", operation: tenantInPath, in: "query", wireName: "org"},
		{name: "an identity, elsewhere", operation: tenantInPath, in: "body", wireName: "org_id", wantDenial: injected},
		{name: "another spelling", operation: tenantInPath, in: "query", wireName: "Org-ID[0]", wantDenial: injected},
		{name: "a dotted member", operation: tenantInPath, in: "query", wireName: "org_id.x", wantDenial: injected},
		{name: "a header reserves no parameter", operation: tenantInHeader, in: "query", wireName: "org"},
		{name: "a constant, beside JSON", operation: constant, in: "body", wireName: "api"},
		{name: "a constant, in a form", operation: constantInForm, in: "body", wireName: "api", wantDenial: injected},
		{name: "the fixed query", operation: fixedQuery, in: "query", wireName: "mode", wantDenial: "the fixed query"},
		{name: "the credential", operation: keyInQuery, in: "body", wireName: "key", wantDenial: "the credential"},
		{name: "a method override", in: "body", wireName: "_method", wantDenial: "a method override"},
		{
			name:       "a family of headers",
			in:         "header",
			wireName:   "X-Forwarded-For",
			wantDenial: "a header that only the gateway sets",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got := contracttest.Compile(t, test.operation).MayUseName(test.in, test.wireName)
			if got.Reason() != test.wantDenial {
				t.Errorf("got the denial %q, want %q", got.Reason(), test.wantDenial)
			}
		})
	}
}

func TestFoldName(t *testing.T) {
	t.Parallel()
	spellings := []string{
		"TASK_ID", "task-id", "task.id", "task id", " task_id ", "task_id[a][0]", "[task_id]", "task_id\x00x",
		"ta\u017f\u212a_id",
	}
	for _, spelling := range spellings {
		got := contract.FoldName(spelling)
		if got != "task_id" {
			t.Errorf("%q folds to %q", spelling, got)
		}
	}
}
