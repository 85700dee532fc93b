package decision

import "testing"

func TestOnlyAllowAllows(t *testing.T) {
	tests := []struct {
		name        string
		decision    Decision
		wantAllowed bool
		wantReason  string
	}{
		{name: "allow", decision: Allow(), wantAllowed: true},
		{name: "deny", decision: Deny("not yours"), wantReason: "not yours"},
		{name: "deny with no reason", decision: Deny(""), wantReason: "nothing allowed it"},
		{name: "the zero value", wantReason: "nothing allowed it"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.decision.Allowed(); got != test.wantAllowed {
				t.Errorf("Allowed() = %t, want %t", got, test.wantAllowed)
			}
			if got := test.decision.Reason(); got != test.wantReason {
				t.Errorf("Reason() = %q, want %q", got, test.wantReason)
			}
		})
	}
}
