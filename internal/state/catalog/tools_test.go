package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store/storetest"
)

func (f *fixture) mapTool(name, version, operation string) error {
	_, err := f.MapTool(f.t.Context(), root, name, refOf(version), operation)
	return err
}

func TestMapTool(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name      string
		tool      string
		version   string
		operation string
		refusal   refusal.Code
	}{
		{name: "a new name", tool: "fresh", version: "s@1", operation: "list"},
		{name: "a version's only operation", tool: "fresh", version: "other@1"},
		{name: "the service's own old name", tool: "retired", version: "s@1", operation: "get"},
		{name: "another service's old name", tool: "retired", version: "other@1", refusal: refusal.NameTaken},
		{name: "a name in use", tool: "s_get", version: "s@1", operation: "list", refusal: refusal.NameTaken},
		{name: "no tool's name", tool: "Fresh", version: "other@1", refusal: refusal.InvalidName},
		{name: "no version", tool: "fresh", version: "s", refusal: refusal.InvalidVersion},
		{name: "an unknown version", tool: "fresh", version: "s@9", refusal: refusal.NotFound},
		{name: "a draft", tool: "fresh", version: "s@draft", refusal: refusal.VersionNotPublished},
		{name: "one of two operations", tool: "fresh", version: "s@1", refusal: refusal.OperationRequired},
		{name: "an unknown operation", tool: "fresh", version: "s@1", operation: "x", refusal: refusal.NotFound},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.goLive("s@1", "get=s_get", "list=retired")
			f.unmap("retired")
			f.publish("other@1", "get")
			f.save(document("s@draft", "get"))
			before := f.live()

			f.wantRefusal(f.mapTool(test.tool, test.version, test.operation), test.refusal)

			after := f.live()
			if test.refusal != "" && after != before {
				t.Errorf("a refusal changed the tools to %s", after)
			}
			if test.refusal == "" && !strings.Contains(after, test.tool+"="+test.version) {
				t.Errorf("the tools are %s", after)
			}
		})
	}
}

// Each row starts with s@1 active, its tools s_get and s_list, and the name by_hand mapped to list.
func TestActivation(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		// operations are those of s@2.
		operations []string
		unmapFirst string
		changed    string
		live       string
	}{
		{
			name:       "every name follows its operation",
			operations: []string{"get=s_get", "list=s_list"},
			changed:    "mapped [] moved [by_hand s_get s_list] unmapped []",
			live:       "by_hand=s@2/list s_get=s@2/get s_list=s@2/list",
		},
		{
			name:       "an operation goes and another comes",
			operations: []string{"get=s_get", "find=s_find"},
			changed:    "mapped [s_find] moved [s_get] unmapped [by_hand s_list]",
			live:       "s_find=s@2/find s_get=s@2/get",
		},
		{
			name:       "the document gives a name to another operation",
			operations: []string{"get=s_list", "list"},
			changed:    "mapped [] moved [by_hand s_list] unmapped [s_get]",
			live:       "by_hand=s@2/list s_list=s@2/get",
		},
		{
			name:       "a tool is deleted, and its operation stays",
			operations: []string{"get=s_get", "list"},
			changed:    "mapped [] moved [by_hand s_get] unmapped [s_list]",
			live:       "by_hand=s@2/list s_get=s@2/get",
		},
		{
			name:       "the tools are renamed",
			operations: []string{"get=s_read", "list=s_find"},
			changed:    "mapped [s_find s_read] moved [by_hand] unmapped [s_get s_list]",
			live:       "by_hand=s@2/list s_find=s@2/list s_read=s@2/get",
		},
		{
			name:       "the document takes over a name that was mapped by hand",
			operations: []string{"get=by_hand", "list=s_list"},
			changed:    "mapped [] moved [by_hand s_list] unmapped [s_get]",
			live:       "by_hand=s@2/get s_list=s@2/list",
		},
		{
			name:       "a name that an admin took away stays away",
			operations: []string{"get=s_get", "list=s_list"},
			unmapFirst: "by_hand",
			changed:    "mapped [] moved [s_get s_list] unmapped []",
			live:       "s_get=s@2/get s_list=s@2/list",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.goLive("s@1", "get=s_get", "list=s_list")
			f.must(f.mapTool("by_hand", "s@1", "list"))
			if test.unmapFirst != "" {
				f.unmap(test.unmapFirst)
			}
			before := f.live()

			f.publish("s@2", test.operations...)
			if got := f.live(); got != before {
				t.Errorf("publishing alone changed the tools to %s", got)
			}
			if got := describeActivation(f.activate("s@2")); got != test.changed {
				t.Errorf("got %s, want %s", got, test.changed)
			}
			if got := f.live(); got != test.live {
				t.Errorf("the tools are %s, want %s", got, test.live)
			}
			if got := describeActivation(f.activate("s@2")); got != "mapped [] moved [] unmapped []" {
				t.Errorf("activating again gave %s", got)
			}
			f.activate("s@1")
			if got := f.live(); got != before {
				t.Errorf("after rolling back, the tools are %s, want %s", got, before)
			}
		})
	}
}

func describeActivation(a *Activation) string {
	return fmt.Sprintf("mapped %v moved %v unmapped %v", a.Mapped, a.Moved, a.Unmapped)
}

// goneBreaks finds a break only where a tool goes away.
func goneBreaks(_, to *contract.Contract) []string {
	if to == nil {
		return []string{"it is gone"}
	}
	return nil
}

func TestARefusedActivationChangesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get=s_get", "list=s_list")
	f.goLive("other@1", "get=taken")
	f.publish("s@breaks", "get=s_get")
	f.publish("s@takes", "get=s_get", "list=taken")
	before := f.live()

	for version, code := range map[string]refusal.Code{
		"s@breaks": refusal.BreakingChange,
		"s@takes":  refusal.NameTaken,
	} {
		_, err := f.Activate(t.Context(), root, refOf(version), ActivationRules{FindBreaks: goneBreaks})
		f.wantRefusal(err, code)
		if got := f.live(); got != before {
			t.Errorf("%s changed the tools to %s", version, got)
		}
	}

	if _, err := f.Activate(t.Context(), root, refOf("s@breaks"), ActivationRules{}); err == nil {
		t.Error("a check that was left out allowed a break")
	}

	// A tool that nobody can call cannot be broken.
	_, err := f.Unpublish(t.Context(), root, refOf("s@1"))
	f.must(err)
	_, err = f.Activate(t.Context(), root, refOf("s@breaks"), ActivationRules{FindBreaks: goneBreaks})
	f.must(err)
}

func TestRepeatingAnActivationThatWasCutShortCompletesIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var operations []string
	for i := range itemsPerCommit + 5 {
		operations = append(operations, fmt.Sprintf("op%d=tool%d", i, i))
	}
	f.publish("s@1", operations...)

	var requests []string
	f.table.Before = func(method string) error {
		if slices.Contains(requests, "Commit") {
			return storetest.ErrDown
		}
		requests = append(requests, method)
		return nil
	}
	if _, err := f.Activate(t.Context(), root, refOf("s@1"), allowBreaks); err == nil {
		t.Fatal("an activation of two commits succeeded with one")
	}
	f.table.Before = nil

	if got := f.activate("s@1").Mapped; len(got) != 5 {
		t.Errorf("the second activation mapped %v", got)
	}
	if got := len(strings.Fields(f.live())); got != len(operations) {
		t.Errorf("%d tools are live, want %d", got, len(operations))
	}
}
