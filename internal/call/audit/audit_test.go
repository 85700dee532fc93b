package audit_test

import (
	"bytes"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/storetest"
)

// put stores a record of a call that arrived at the given time, and returns its trace id.
func put(t *testing.T, records *audit.Records, at time.Time, record audit.Record) string {
	t.Helper()
	record.TraceID = audit.NewTraceID(at)
	record.Time = at.UTC()
	if err := records.Put(t.Context(), &record); err != nil {
		t.Fatal(err)
	}
	return record.TraceID
}

// walk reads every page of a list, and returns the trace ids.
func walk(t *testing.T, records *audit.Records, filter audit.Filter, pageSize int) []string {
	t.Helper()
	var ids []string
	cursor := ""
	for {
		page, err := records.List(t.Context(), filter, cursor, pageSize)
		if err != nil || len(page.Records) > pageSize {
			t.Fatalf("got %d records for a page of %d, %v", len(page.Records), pageSize, err)
		}
		for _, record := range page.Records {
			ids = append(ids, record.TraceID)
		}
		if page.Next == "" {
			return ids
		}
		cursor = page.Next
	}
}

func TestFilters(t *testing.T) {
	t.Parallel()
	records := &audit.Records{Table: storetest.Open(t), Retention: time.Hour}
	start := time.Now().Add(-time.Minute)
	middle := start.Add(time.Second)

	first := put(t, records, start, audit.Record{
		User:    "ada",
		Tool:    "get",
		Code:    toolerr.OK,
		Subject: contracttest.Tree(t, `{id: C-1}`),
	})
	second := put(t, records, middle, audit.Record{
		User:    "ada",
		Tenant:  "t1",
		Tool:    "list",
		Code:    toolerr.RateLimited,
		Subject: contracttest.Tree(t, `{ids: [C-1, 7], more: null}`),
	})
	third := put(t, records, middle.Add(time.Nanosecond), audit.Record{User: "bob", Tool: "get", Code: toolerr.OK})

	tests := []struct {
		name   string
		filter audit.Filter
		want   []string
	}{
		{name: "none", want: []string{third, second, first}},
		{name: "a user", filter: audit.Filter{User: "ada"}, want: []string{second, first}},
		{name: "a tenant", filter: audit.Filter{Tenant: "t1"}, want: []string{second}},
		{name: "a code", filter: audit.Filter{Code: toolerr.OK}, want: []string{third, first}},
		{name: "two at once", filter: audit.Filter{User: "ada", Tool: "get"}, want: []string{first}},
		{name: "a subject, also in a list", filter: audit.Filter{Subject: "C-1"}, want: []string{second, first}},
		{name: "a subject that is a number", filter: audit.Filter{Subject: "7"}, want: []string{second}},
		{name: "a part of a subject", filter: audit.Filter{Subject: "C-"}},
		{name: "the name of an argument", filter: audit.Filter{Subject: "id"}},
		{name: "since is inclusive", filter: audit.Filter{Since: middle}, want: []string{third, second}},
		{name: "until is inclusive", filter: audit.Filter{Until: middle}, want: []string{second, first}},
		{name: "until long ago", filter: audit.Filter{Until: start.AddDate(-500, 0, 0)}},
		{name: "since far ahead", filter: audit.Filter{Since: start.AddDate(500, 0, 0)}},
	}
	for _, test := range tests {
		if got := walk(t, records, test.filter, 1); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestPagesOfAnySizeGiveEachRecordOnceNewestFirst(t *testing.T) {
	t.Parallel()
	records := &audit.Records{Table: storetest.Open(t), Retention: time.Hour}
	random := rand.New(rand.NewPCG(1, 2))
	now := time.Now()

	// The times are few, so that many records share one.
	var want []string
	for range 400 {
		user := []string{"ada", "bob"}[random.IntN(2)]
		id := put(t, records, now.Add(-time.Duration(random.IntN(50))), audit.Record{User: user})
		if user == "ada" {
			want = append(want, id)
		}
	}
	slices.Sort(want)
	slices.Reverse(want)

	for _, pageSize := range []int{1, 7, 100, len(want), 1000} {
		if got := walk(t, records, audit.Filter{User: "ada"}, pageSize); !slices.Equal(got, want) {
			t.Errorf("pages of %d gave %d records, want %d in order", pageSize, len(got), len(want))
		}
	}
}

func TestAnExpiredRecordIsHiddenAndADamagedOneIsShown(t *testing.T) {
	t.Parallel()
	table := storetest.Open(t)
	records := &audit.Records{Table: table, Retention: time.Hour}
	expired := put(t, records, time.Now().Add(-2*time.Hour), audit.Record{Code: toolerr.OK})
	damaged := put(t, records, time.Now(), audit.Record{Code: toolerr.OK})
	table.Rewrite(t, store.Key{Partition: "call#" + damaged[31:], Sort: damaged}, func(it *store.Item) {
		it.Data = []byte(`{"code":"ok","unheard_of":1}`)
	})

	for _, id := range []string{expired, "", "not a trace id"} {
		if record, err := records.Get(t.Context(), id); record != nil || err != nil {
			t.Errorf("%q gave %+v, %v", id, record, err)
		}
	}
	if got := walk(t, records, audit.Filter{Code: toolerr.Internal}, 10); !slices.Equal(got, []string{damaged}) {
		t.Errorf("the failed calls are %v, want %s", got, damaged)
	}
	if got := walk(t, records, audit.Filter{Code: toolerr.OK}, 10); len(got) > 0 {
		t.Errorf("the calls that succeeded are %v", got)
	}
}

func TestSubject(t *testing.T) {
	t.Parallel()
	arguments := contracttest.Tree(t, `{id: 7, note: hush}`)
	arguments.Add("long", jsontree.NewString(strings.Repeat("東", 10_000)))

	if got := audit.Subject(nil, arguments); got != nil {
		t.Errorf("with nothing audited, the subject is %s", got)
	}
	if got := audit.Subject([]string{"id", "absent"}, arguments).String(); got != `{"id":7}` {
		t.Errorf("the subject is %s", got)
	}
	long := audit.Subject([]string{"long"}, arguments).Get("long").Str()
	if len(long) > 8<<10+len("…") || !strings.HasSuffix(long, "東…") {
		t.Errorf("a long value was cut to %d bytes", len(long))
	}
	if name := audit.ToolName(strings.Repeat("東", 100)); len(name) != 126 || !utf8.ValidString(name) {
		t.Errorf("a long name was cut to %q", name)
	}
}

func TestReport(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name     string
		code     toolerr.Code
		function string
		has      []string
		lacks    []string
	}{
		{name: "a success", code: toolerr.OK, has: []string{`"level":"INFO"`}, lacks: []string{"_aws", "admin"}},
		{name: "a refusal", code: toolerr.UnknownTool, has: []string{`"level":"INFO"`}, lacks: []string{"security"}},
		{name: "our own fault", code: toolerr.Internal, has: []string{`"level":"ERROR"`}},
		{name: "a breach", code: toolerr.ContractViolation, has: []string{`"level":"WARN"`, `"security_event":true`}},
		{name: "a success on Lambda", code: toolerr.OK, function: "f", has: []string{`"Namespace"`, `"Errors":0`}},
		{name: "a failure on Lambda", code: toolerr.StaleData, function: "f", has: []string{`"Errors":1`}},
	}
	for _, test := range tests {
		var log bytes.Buffer
		reporter := &audit.Reporter{Log: slog.New(slog.NewJSONHandler(&log, nil)), Function: test.function}
		reporter.Report(t.Context(), &audit.Record{
			Code:    test.code,
			Tool:    "two\nlines",
			Subject: jsontree.NewString("hush"),
		})

		line := log.String()
		if strings.Count(line, "\n") != 1 {
			t.Errorf("%s: the report is not one line: %s", test.name, line)
		}
		for _, text := range test.has {
			if !strings.Contains(line, text) {
				t.Errorf("%s: %s lacks %s", test.name, line, text)
			}
		}
		for _, text := range append(test.lacks, "hush") {
			if strings.Contains(line, text) {
				t.Errorf("%s: %s holds %s", test.name, line, text)
			}
		}
	}
}
