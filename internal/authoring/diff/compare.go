package diff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// ChangeKind says whom a change concerns.
type ChangeKind string

// The kinds of change.
const (
	// Breaks is a change that can fail a call that worked.
	Breaks ChangeKind = "breaks"
	// Widens is a change that lets someone see or do more.
	Widens ChangeKind = "widens"
	// Changes is any other.
	Changes ChangeKind = "changes"
)

// Change is one difference between two versions.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Operation is "" for what all operations share.
	Operation string `json:"operation"`
	Message   string `json:"message"`
}

type changes struct {
	operation string
	list      []Change
}

func (d *changes) add(kind ChangeKind, format string, args ...any) {
	d.list = append(d.list, Change{Kind: kind, Operation: d.operation, Message: fmt.Sprintf(format, args...)})
}

// Contracts lists what changes for a tool that moves from one contract to another, or to none.
func Contracts(old, next *contract.Contract) []Change {
	d := &changes{operation: old.Operation.ID}
	if next == nil {
		d.add(Breaks, "the tool is gone")
		return d.list
	}
	if old.Effect() == contract.ReadOnly && next.Effect() == contract.Write {
		d.add(Breaks, "a read becomes a write")
		d.add(Widens, "a new write")
	} else if old.Effect() == contract.Write && next.Effect() == contract.ReadOnly {
		d.add(Widens, "a write becomes a read, which callers who may not write can call")
	}
	d.compareRoles(old.Operation.Roles, next.Operation.Roles)
	d.compareInputs(old.InputSchema(), next.InputSchema())
	d.compareFields(&old.Operation.Result, &next.Operation.Result)
	d.compareLimits(old, next)
	d.compareInjects(old.Injects(), next.Injects())
	a, b := &old.Operation, &next.Operation
	if a.Method != b.Method || a.Path != b.Path {
		d.add(Changes, "%s %s becomes %s %s", a.Method, a.Path, b.Method, b.Path)
	} else if len(d.list) == 0 && differ(a, b) {
		d.add(Changes, "its text, rules or examples differ")
	}
	return d.list
}

func differ[T any](a, b T) bool {
	x, _ := json.Marshal(a, json.Deterministic(true)) // both were decoded from JSON
	y, _ := json.Marshal(b, json.Deterministic(true))
	return !bytes.Equal(x, y)
}

// without returns the elements of a that b lacks.
func without[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(x T) bool { return slices.Contains(b, x) })
}

func (d *changes) compareRoles(old, next []string) {
	switch {
	case len(old) == 0 && len(next) > 0:
		d.add(Breaks, "callers now need one of the roles %s", strings.Join(next, ", "))
	case len(old) > 0 && len(next) == 0:
		d.add(Widens, "every caller may now use it, whatever their roles")
	default:
		for _, role := range without(old, next) {
			d.add(Breaks, "the role %s is gone", role)
		}
		for _, role := range without(next, old) {
			d.add(Widens, "the role %s is new", role)
		}
	}
}

func (d *changes) compareFields(old, next *contract.Result) {
	switch {
	case old.Fields == nil && next.Fields != nil:
		d.add(Breaks, "result fields outside the new allowlist are gone")
	case old.Fields != nil && next.Fields == nil:
		d.add(Widens, "the allowlist of result fields is gone, so the whole reply is passed on")
	default:
		for _, field := range uncovered(old.Fields, next.Fields) {
			d.add(Breaks, "the result field %s is gone", field)
		}
		for _, field := range uncovered(next.Fields, old.Fields) {
			d.add(Widens, "the result field %s is new", field)
		}
	}
	if old.Lookup != next.Lookup {
		d.add(Breaks, "the result's fields move, as lookup changes")
	}
	if old.Fields == nil && next.Fields == nil { // then only the schema names the fields
		a, _ := jsontree.Parse(old.Schema)
		b, _ := jsontree.Parse(next.Schema)
		for _, name := range without(a.Get("properties").Names(), b.Get("properties").Names()) {
			d.add(Breaks, "the result field /%s is gone from result.schema", name)
		}
	}
}

// uncovered returns the fields that no field of the other list keeps whole.
func uncovered(fields, others []string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(text string) bool {
		field, _ := jsontree.ParsePointer(text)
		return slices.ContainsFunc(others, func(text string) bool {
			other, _ := jsontree.ParsePointer(text)
			return len(other) <= len(field) && slices.EqualFunc(other, field[:len(other)], func(o, f string) bool { return o == f || o == "*" })
		})
	})
}

func (d *changes) compareLimits(old, next *contract.Contract) {
	a, b := &old.Operation, &next.Operation
	if was, now := a.Result.MaxRecords, b.Result.MaxRecords; was > 0 && (now == 0 || now > was) {
		d.add(Widens, "more records than %d may be returned", was)
	}
	if next.MaxBytes() > old.MaxBytes() {
		d.add(Widens, "max_bytes rises from %d to %d", old.MaxBytes(), next.MaxBytes())
	}
	if b.Result.Error != nil && differ(a.Result.Error, b.Result.Error) {
		d.add(Widens, "error messages at %q are passed on", *b.Result.Error)
	}
	for _, name := range without(a.Audit, b.Audit) {
		d.add(Widens, "the argument %s is no longer audited", name)
	}
}

func (d *changes) compareInjects(old, next []contract.Inject) {
	describe := func(injects []contract.Inject) (texts []string) {
		for _, i := range injects {
			source := i.From
			if i.Value != nil {
				source = i.Value.String()
			}
			texts = append(texts, fmt.Sprintf("%s as the %s name %s", source, i.In, i.Name))
		}
		return texts
	}
	for _, text := range without(describe(old), describe(next)) {
		d.add(Widens, "no longer injects %s", text)
	}
	for _, text := range without(describe(next), describe(old)) {
		d.add(Changes, "now injects %s, and callers who lack it lose the tool", text)
	}
}
