package lint

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// checkService checks what all operations share. The service's injections are checked with each
// operation instead, because whether they fit depends on its path and body.
func (r *Report) checkService(service *contract.Service) {
	// It was decoded from JSON, so it encodes.
	data, _ := json.Marshal(service)
	if len(data) > contract.MaxServiceBytes {
		r.fault(wholeDocument, "the fields outside operations are over the limit of 16 KiB")
	}

	r.checkBaseURL(service.BaseURL, jsontree.Pointer{"base_url"})
	r.checkTLS(service)
	if service.IsMCP() {
		r.checkMCPService(service)
	}
	r.reviewConstants(service.Inject, jsontree.Pointer{"inject"})
}

// checkBaseURL makes sure that an operation's path can simply be appended to the URL.
func (r *Report) checkBaseURL(baseURL string, at jsontree.Pointer) {
	if _, err := contract.EndpointOf(baseURL); err != nil {
		r.fault(at, "%v", err)
		return
	}

	// EndpointOf has just parsed the same text.
	parsed, _ := url.Parse(baseURL)
	if strings.ContainsAny(baseURL, "?#{}") || contract.HasDotSegment(parsed.EscapedPath()) {
		r.fault(at, "must not hold a query, a fragment, a {name} or a . or .. segment")
	}
}

// checkDefaultAudit refuses a name in the service's audit that no operation has, as it is surely misspelt. It
// also refuses an operation's empty audit, which would look like a way out and is stored as no audit at all.
func (r *Report) checkDefaultAudit(doc *contract.Document) {
	if len(doc.Audit) == 0 {
		return
	}
	declared := map[string]bool{contract.EveryArgument: true}
	for i, op := range doc.Operations {
		if op.Audit != nil && len(op.Audit) == 0 {
			r.fault(jsontree.Pointer{"operations", strconv.Itoa(i), "audit"},
				"an empty list does not turn the service's audit off: list the arguments that may be recorded, "+
					"or give the other operations an audit of their own instead")
		}
		input, _ := jsontree.Parse(op.InputSchema) // An operation without one gives nil.
		for argument := range input.Get("properties").Members() {
			declared[argument] = true
		}
	}
	for i, argument := range doc.Audit {
		if !declared[argument] {
			r.fault(jsontree.Pointer{"audit", strconv.Itoa(i)}, "no operation has the argument %q", argument)
		}
	}
}

// checkOperations checks each operation, and that no two share an id or a tool's name.
func (r *Report) checkOperations(doc *contract.Document) {
	ids := map[string]bool{}
	tools := map[string]bool{}

	for i, op := range doc.Operations {
		at := jsontree.Pointer{"operations", strconv.Itoa(i)}

		if ids[op.ID] {
			r.fault(at.Child("id"), "another operation has the id %q", op.ID)
		}
		ids[op.ID] = true

		if op.Tool != "" && tools[op.Tool] {
			r.fault(at.Child("tool"), "another operation has the tool name %q", op.Tool)
		}
		tools[op.Tool] = true

		r.checkOperation(doc.Contract(i), at)
	}
}

// checkOperation runs every rule about one operation, which lies at opAt in the document.
func (r *Report) checkOperation(c *contract.Contract, opAt jsontree.Pointer) {
	// It was decoded from JSON, so it encodes.
	data, _ := json.Marshal(&c.Operation)
	if len(data) > contract.MaxOperationBytes {
		r.fault(opAt, "the operation is %d KiB, over the limit of 128 KiB", len(data)/kibibyte)
		return
	}

	if !r.checkProtocol(c, opAt) {
		return
	}
	if !c.Service.IsMCP() {
		r.checkEffect(&c.Operation, opAt.Child("effect"))
	}
	saysDestructive := c.Operation.Destructive != nil && *c.Operation.Destructive
	if saysDestructive && c.Effect() == contract.ReadOnly {
		r.fault(opAt.Child("destructive"), "a read cannot be destructive: say effect: write")
	}

	inputIsCheap := r.checkCost(c.Operation.InputSchema, opAt.Child("input_schema"))
	outputIsCheap := r.checkCost(c.Operation.Result.Schema, opAt.Child("result", "schema"))
	conditionsAreCheap := r.checkConditionCosts(&c.Operation, opAt)
	if !inputIsCheap || !outputIsCheap || !conditionsAreCheap {
		return
	}

	compiled, faults := contract.CompileAll(c)
	for _, fault := range faults {
		r.fault(opAt.Child(fault.At...), "%s", fault.Message)
	}
	if compiled == nil {
		return
	}

	r.checkInjects(compiled, opAt)
	r.checkArguments(compiled, opAt)
	r.checkConditions(compiled, opAt)
	r.checkDefaults(compiled, opAt)
	r.checkPlaceholders(compiled, opAt)
	r.checkResult(compiled, opAt.Child("result"))
	r.checkInputForClients(compiled, opAt.Child("input_schema"))
	r.review(compiled, opAt)
}

// checkCost reports whether a schema, if there is one, is cheap enough to compile.
func (r *Report) checkCost(text []byte, at jsontree.Pointer) bool {
	if text == nil {
		return true
	}
	source, _ := jsontree.Parse(text) // It is a part of the document's tree.
	if err := schema.CheckCost(source); err != nil {
		r.fault(at, "%v", err)
		return false
	}
	return true
}

// checkEffect checks a claim that an operation only reads. A POST may make it, as many services
// search with one.
func (r *Report) checkEffect(op *contract.Operation, at jsontree.Pointer) {
	methodOnlyReads := contract.DefaultEffect(op.Method) == contract.ReadOnly
	if op.Effect != contract.ReadOnly || methodOnlyReads {
		return
	}

	if op.Method == http.MethodPost {
		r.warn(at, "a read_only POST is offered to callers who may not write: make sure that it only searches")
		return
	}
	r.fault(at, "a %s cannot be read_only", op.Method)
}
