package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Fault is what a DynamoProxy does to a request, as moto itself never fails.
type Fault int

// The faults. Conflict touches only transactions, and Unprocessed only batch reads.
const (
	NoFault Fault = iota
	Throttle
	Conflict
	Unprocessed
	LostReply
	Denied
)

// Access is one thing that IAM would authorise.
type Access struct{ Action, Table, Partition string }

// DynamoRequest is one request to DynamoDB.
type DynamoRequest struct {
	KeyID, Operation string
	Accesses         []Access
	// Units is what a consistent read or a single write costs, by AWS's rules for item sizes.
	Units int
}

// DynamoProxy stands before moto, to record requests and to fail them.
type DynamoProxy struct {
	Target string
	// Decide, if set, chooses each request's fault.
	Decide func(*DynamoRequest) Fault

	mu   sync.Mutex
	seen []*DynamoRequest
}

// Drain returns the requests since the last call.
func (p *DynamoProxy) Drain() (seen []*DynamoRequest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	seen, p.seen = p.seen, nil
	return seen
}

type item map[string]map[string]string

func (it item) size() (n int) {
	for name, value := range it {
		n += len(name) + len(value["S"]) + len(value["N"])
	}
	return n
}

type step struct {
	TableName string
	Key, Item item
}

type batchKeys struct {
	Keys           []item
	ConsistentRead bool
}

type wireRequest struct {
	step
	TransactItems []map[string]step
	RequestItems  map[string]json.RawMessage
}

func (r *wireRequest) accesses(operation string) (all []Access) {
	add := func(action string, s step) {
		all = append(all, Access{"dynamodb:" + action, s.TableName, s.Key["pk"]["S"] + s.Item["pk"]["S"]})
	}
	for _, steps := range r.TransactItems {
		for kind, s := range steps {
			add(kind+"Item", s)
		}
	}
	for table := range r.RequestItems {
		add(operation, step{TableName: table})
	}
	if all == nil {
		add(operation, r.step)
	}
	return all
}

func (p *DynamoProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	service, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	var wire wireRequest
	_ = json.Unmarshal(body, &wire)
	seen, fault := &DynamoRequest{KeyID: strings.Split(credential, "/")[0], Operation: operation, Accesses: wire.accesses(operation)}, NoFault
	if strings.HasPrefix(service, "DynamoDB") {
		if p.Decide != nil {
			fault = p.Decide(seen)
		}
		p.mu.Lock()
		p.seen = append(p.seen, seen)
		p.mu.Unlock()

	}
	var unprocessed map[string]batchKeys
	switch {
	case fault == Throttle:
		refuse(w, http.StatusBadRequest, "ThrottlingException", "")
		return
	case fault == Denied:
		refuse(w, http.StatusBadRequest, "AccessDeniedException", "")
		return
	case fault == Conflict && operation == "TransactWriteItems":
		refuse(w, http.StatusBadRequest, "TransactionCanceledException", `,"CancellationReasons":[{"Code":"TransactionConflict"}]`)
		return
	case fault == Unprocessed && operation == "BatchGetItem":
		body, unprocessed = holdBack(wire.RequestItems)
	}
	status, reply := p.forward(r, body)
	if fault == LostReply {
		refuse(w, http.StatusInternalServerError, "InternalServerError", "")
		return
	}
	p.mu.Lock()
	seen.Units = units(operation, &wire, reply)
	p.mu.Unlock()
	if unprocessed != nil {
		reply = withMember(reply, "UnprocessedKeys", unprocessed)
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (p *DynamoProxy) forward(r *http.Request, body []byte) (int, []byte) {
	req, _ := http.NewRequest(http.MethodPost, p.Target, bytes.NewReader(body))
	req.Header = r.Header.Clone()
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return http.StatusBadGateway, nil
	}
	defer resp.Body.Close()
	reply, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, reply
}

func refuse(w http.ResponseWriter, status int, kind, more string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"__type":"com.amazonaws.dynamodb.v20120810#%s","message":"injected"%s}`, kind, more)
}

// holdBack splits a batch read into the request to pass on and the keys to call unprocessed.
func holdBack(tables map[string]json.RawMessage) (body []byte, rest map[string]batchKeys) {
	first, rest := map[string]batchKeys{}, map[string]batchKeys{}
	for table, raw := range tables {
		var all batchKeys
		_ = json.Unmarshal(raw, &all)
		half := (len(all.Keys) + 1) / 2
		if first[table] = (batchKeys{all.Keys[:half], true}); half < len(all.Keys) {
			rest[table] = batchKeys{all.Keys[half:], true}
		}
	}
	return withMember([]byte("{}"), "RequestItems", first), rest
}

func withMember(object []byte, name string, keys map[string]batchKeys) []byte {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal(object, &members)
	members[name], _ = json.Marshal(keys)
	object, _ = json.Marshal(members)
	return object
}

func units(operation string, request *wireRequest, reply []byte) (n int) {
	var read struct {
		Items     []item
		Responses map[string][]item
	}
	_ = json.Unmarshal(reply, &read)
	for _, items := range read.Responses {
		for _, it := range items {
			n += (it.size() + 4095) / 4096
		}
	}
	size := 0
	for _, it := range read.Items {
		size += it.size()
	}
	if operation == "PutItem" {
		n = (request.Item.size() + 1023) / 1024
	}
	return max(n+(size+4095)/4096, 1)
}
