package release

import (
	"runtime/debug"
	"slices"
	"testing"
)

func TestBuildName(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name     string
		recorded string
		want     string
	}{
		{name: "a tagged build", recorded: "v1.2.3", want: "v1.2.3"},
		{name: "no version control", recorded: "(devel)", want: "dev"},
		{name: "nothing recorded", recorded: "", want: "dev"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got := buildName(&debug.BuildInfo{Main: debug.Module{Version: test.recorded}})
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSDKName(t *testing.T) {
	t.Parallel()
	other := &debug.Module{Path: "example.com/other", Version: "v9.0.0"}
	sdk := &debug.Module{Path: sdkModule, Version: "v1.6.0"}
	tests := []struct {
		name   string
		linked []*debug.Module
		want   string
	}{
		{name: "linked", linked: []*debug.Module{other, sdk}, want: "github.com/mark3labs/mcp-go v1.6.0"},
		{name: "not linked", linked: []*debug.Module{other}, want: "github.com/mark3labs/mcp-go"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got := sdkName(&debug.BuildInfo{Deps: test.linked})
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestProtocolVersionsAreNewestFirst(t *testing.T) {
	t.Parallel()
	oldestFirst := slices.Clone(ProtocolVersions)
	slices.Reverse(oldestFirst)
	if !slices.IsSorted(oldestFirst) {
		t.Errorf("got %v", ProtocolVersions)
	}
}
