package toolerr

import (
	"slices"
	"testing"
)

func TestEachAudienceGetsItsOwnText(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		got     *Error
		want    Error
		wantLog string
	}{
		{
			name:    "only the model sees an argument",
			got:     Invalid("a bad id", "%q is no id", "x7"),
			want:    Error{Code: InvalidArgument, Message: `"x7" is no id`, Reason: "a bad id"},
			wantLog: "invalid_argument: a bad id",
		},
		{
			name: "both see why a reply was withheld",
			got:  Violation("over %d", 5),
			want: Error{
				Code: ContractViolation,
				Message: "the reply was withheld because it breaks the approved contract: over 5. " +
					"Tell the user that the result is not known.",
				Reason: "over 5",
			},
			wantLog: "contract_violation: over 5",
		},
		{
			name: "only the log sees why the gateway failed",
			got:  GatewayFailure("the disk is full"),
			want: Error{
				Code:      Internal,
				Message:   "the gateway failed. If it happens again, give the trace id to its administrator.",
				Reason:    "the disk is full",
				Retryable: true,
			},
			wantLog: "internal: the disk is full",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			if *test.got != test.want {
				t.Errorf("got %#v, want %#v", *test.got, test.want)
			}
			if test.got.Error() != test.wantLog {
				t.Errorf("logged as %q, want %q", test.got.Error(), test.wantLog)
			}
		})
	}
}

func TestCodesListsOnlyToolErrors(t *testing.T) {
	t.Parallel()
	for _, code := range []Code{OK, UnknownTool, Started} {
		if slices.Contains(Codes, code) {
			t.Errorf("%s is listed", code)
		}
	}
}
