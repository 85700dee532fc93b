package contract

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Condition is something that holds or fails for a call, by its arguments and its caller. It has either
// Schema or Among.
type Condition struct {
	// Argument is an argument's name, or a JSON Pointer into the arguments in which EveryElement may stand.
	Argument string `json:"argument"`
	// Schema is the JSON Schema that each value there must fit.
	Schema jsontext.Value `json:"schema,omitzero"`
	// Among names a fact about the caller, as Inject.From does. Each value there must be that fact, or in it.
	Among string `json:"among,omitzero"`
	// Optional lets the condition hold where there is no value.
	Optional bool `json:"optional,omitzero"`
	// ExceptRoles lists the roles for whose holders it always holds.
	ExceptRoles []string `json:"except_roles,omitempty"`
}

// Rule is a condition that refuses the calls for which it fails.
type Rule struct {
	Condition
	// Message is what the model reads, in the tool's description and in a refusal.
	Message string `json:"message,omitzero"`
}

// Sentence returns the rule's message, or a general one if it has none.
func (r *Rule) Sentence() string {
	return cmp.Or(strings.TrimSpace(r.Message), "Not every value of "+r.Argument+" is allowed.")
}

// Approvers says who may approve a call. Anyone who is named by either field may.
type Approvers struct {
	// Roles names those who hold one of these roles in the caller's tenant, other than the caller.
	Roles []string `json:"roles,omitempty"`
	// Self names the caller in person.
	Self bool `json:"self,omitzero"`
}

// Approval holds a call until a person has approved exactly that call.
type Approval struct {
	Approvers
	// Unless exempts the calls for which all of these hold. If it is empty, none is exempt.
	Unless []Condition `json:"unless,omitempty"`
	// ExpiresS is the time from holding a call within which it must be approved and repeated. The default is
	// DefaultApprovalS.
	ExpiresS int `json:"expires_s,omitzero"`
}

// Lifetime is ExpiresS, or its default.
func (a *Approval) Lifetime() time.Duration {
	return time.Duration(cmp.Or(a.ExpiresS, DefaultApprovalS)) * time.Second
}

// Restrictions is what a tool's description tells the model of the rules and the approval, or "" if there are
// neither.
func (o *Operation) Restrictions() string {
	var lines []string
	for _, rule := range o.Rules {
		lines = append(lines, "Rule: "+rule.Sentence())
	}

	if o.Approval != nil {
		needs := "Each call needs"
		if len(o.Approval.Unless) > 0 {
			needs = "A call may need"
		}
		lines = append(lines, needs+" a person's approval. It then answers approval_required, with a link to "+
			"pass on to the user. Once it is approved, repeat exactly the same call.")
	}
	return strings.Join(lines, "\n")
}
