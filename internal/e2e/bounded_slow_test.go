//go:build slow

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"toolgate/internal/contract"
	"toolgate/internal/rig"
)

// The tests in this file are not parallel, for the reason that resources_slow_test.go gives.

// filterSchema refers to itself through each of several forms.
const filterSchema = `input_schema: {type: object, properties: {filter: {$ref: "#/$defs/f"}}, $defs: {f: {oneOf: [
	{type: object, properties: {op: {const: and}, args: {type: array, items: {$ref: "#/$defs/f"}}}},
	{type: object, properties: {op: {const: or}, args: {type: array, items: {$ref: "#/$defs/f"}}}},
	{type: string}]}}}`

func deepFilter(leaf string) string {
	const depth = 28
	return `{"filter":` + strings.Repeat(`{"op":"or","args":[`, depth) + leaf + strings.Repeat(`]}`, depth) + `}`
}

func ones(count int) string {
	return "[" + strings.Repeat("1,", count-1) + "1]"
}

// takesIDs returns the member of an operation whose one argument is a list of up to 100 such items.
func takesIDs(item string) string {
	return `audit: [ids], input_schema: {type: object, properties: {ids: {maxItems: 100, items: ` + item + `}}}`
}

// mebibyteOfIDs all but fills a request.
var mebibyteOfIDs = `{"ids":` + ones(1<<19-500) + `}`

func (w *world) requirePeakBelow128MiB(p *rig.Process) {
	w.Helper()
	w.requirePeakBelow(p, 128)
}

func (w *world) requirePeakBelow(p *rig.Process, mib float64) {
	w.Helper()
	peak := rig.Status(p.PID, "VmHWM") / 1024
	w.Logf("the gateway's peak was %.0f MiB", peak)
	if peak > mib {
		w.Errorf("the gateway took %.0f MiB", peak)
	}
}

// Whatever a model sends, it gets an answer with a code, the call has a record, and the gateway's memory
// stays within 128 MiB.
func TestCostlyArgumentsGetTypedAnswersInBoundedMemory(t *testing.T) {
	needProc(t)
	const nullable = `{anyOf: [{type: string}, {type: "null"}]}`
	tests := []struct {
		name      string
		operation string
		arguments string
		// refusal is a part of the record's reason, or "" if the call is to succeed.
		refusal string
	}{
		{name: "deep", operation: "POST /x " + filterSchema, arguments: deepFilter(`"x"`)},
		{name: "deep_and_wrong", operation: "POST /x " + filterSchema, arguments: deepFilter(`1`), refusal: "oneOf"},
		{
			name:      "long_key",
			operation: "GET /x input_schema: {type: object, properties: {q: {}}}",
			arguments: `{"q":{"` + strings.Repeat("k", 20_000) + `":` + ones(10_000) + `}}`,
			refusal:   "4 MiB",
		},
		{name: "full", operation: "POST /x " + takesIDs(nullable), arguments: mebibyteOfIDs, refusal: "250000"},
		{
			name:      "just_below_the_limit",
			operation: "POST /x " + takesIDs(nullable),
			arguments: `{"ids":` + ones(249_000) + `}`,
			refusal:   "maxItems",
		},
		{
			name:      "many_and_right",
			operation: "POST /x input_schema: {type: object, properties: {ids: {items: {type: integer}}}}",
			arguments: `{"ids":` + ones(249_000) + `}`,
		},
	}

	w := newWorld(t, nil)
	p := w.startServe(t.TempDir())
	s := w.connect(agent)
	for _, test := range tests {
		w.publish(service(test.name, "1", "op "+strings.ReplaceAll(test.operation, "\n\t", " ")))
		if test.refusal == "" {
			s.call("ok", test.name+"_op", test.arguments)
			equal(w, w.only().body, test.arguments)
			continue
		}

		refused := s.call("invalid_argument", test.name+"_op", test.arguments)
		contains(w, w.record(refused.about.TraceID).Get("reason").Str(), test.refusal)
		w.silent()
	}
	w.requirePeakBelow128MiB(p)
}

func TestStrangersHaveNoTreeBuilt(t *testing.T) {
	needProc(t)
	w := newWorld(t, nil)
	p := w.startServe(t.TempDir())
	w.publish(service("s", "1", "op POST /x "+takesIDs("{type: integer}")))

	// The key is well-formed, so that only the store can tell that it is made up.
	madeUp := w.key(agent)
	w.admin(200, "DELETE /keys/"+w.admin(200, "GET /keys", "").at("/items/0/id").Str(), "")

	var manyKeys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&manyKeys, `"%x":1,`, i)
	}
	messages := []string{
		callMessage("s_op", mebibyteOfIDs),
		callMessage("s_op", `{`+manyKeys.String()+`"z":1}`),
		rpc("tools/call", `"name":"s_op","_meta":`+mebibyteOfIDs),
	}
	for _, message := range messages {
		var strangers sync.WaitGroup
		for range 20 {
			strangers.Go(func() {
				if res := w.post(madeUp, message); res.status != 401 {
					t.Errorf("got %d %.200s", res.status, res.body)
				}
			})
		}
		strangers.Wait()
	}

	w.silent()
	w.requirePeakBelow128MiB(p)
}

func TestManyOfTheLargestRepliesAtOnceTakeBoundedMemory(t *testing.T) {
	needProc(t)
	w := newWorld(t, nil)
	p := w.startServe(t.TempDir())
	largest := largeReply(contract.MaxReplyBytes)
	w.up.answer("/chunked", 200, largest)
	w.up.answer("/sized", 200, largest, "Content-Length", fmt.Sprint(len(largest)))
	const rules = " timeout_ms: 25000, result: {fields: [/id]}"
	w.publish(service("s", "1", "chunked GET /chunked"+rules, "sized GET /sized"+rules))
	token := w.key(agent)

	for _, tool := range []string{"s_sized", "s_chunked"} {
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() {
				if reply := w.post(token, callMessage(tool, "{}")); !strings.Contains(reply.body, `"code":"ok"`) {
					w.Errorf("%s gave %.300s", tool, reply.body)
				}
			})
		}
		callers.Wait()
		// The replies alone would take this much if all were held at once.
		w.requirePeakBelow(p, 20*8)
	}
}
