package e2e

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"toolgate/internal/base/jsontree"
)

// judgePayments checks a finished run of the approval model, starting from what the upstream got.
func (m *approvalModel) judgePayments(payments []payment) {
	byTrace := map[string]payment{}
	codes := map[string]int{}
	for _, p := range payments {
		about := p.at("/result/_meta/toolgate~1call")
		byTrace[about.Get("trace_id").Str()] = p
		codes[about.Get("code").Str()]++
	}

	// sentUnder holds the trace id of the payment that each approval has sent.
	sentUnder := map[string]string{}
	for _, got := range m.up.drain() {
		trace := got.Header.Get("X-Request-Id")
		p, isKnown := byTrace[trace]
		if !isKnown {
			m.Fatalf("%s was sent twice, or was nobody's call", trace)
		}
		delete(byTrace, trace)
		if fault := m.faultOfSending(p, got); fault != "" {
			m.Fatalf("%s %s was sent, but %s", p.tool, p.arguments, fault)
		}
		if isSmall := strings.Contains(got.body, `"amount":50`); isSmall {
			continue
		}

		id := m.record(trace).Get("approval").Str()
		if sentUnder[id] != "" {
			m.Fatalf("the approval %s sent both %s and %s", id, sentUnder[id], trace)
		}
		sentUnder[id] = trace
		if fault := m.faultOfApproval(id, p, got); fault != "" {
			m.Fatalf("%s %s was sent under the approval %q, but %s", p.tool, p.arguments, id, fault)
		}
	}

	m.judgeStatuses(sentUnder)
	m.Logf("%d calls ended %v; %d were sent under an approval", len(payments), codes, len(sentUnder))
	if codes["approval_required"] == 0 || codes["not_allowed"] == 0 {
		m.Errorf("the calls ended %v", codes)
	}
}

// faultOfSending is "" if the key, the version and the rule allowed a payment while it was under way.
func (m *approvalModel) faultOfSending(p payment, got received) string {
	some := func(holds func(paymentState) bool) bool {
		return slices.ContainsFunc(m.states[p.first:min(p.last+1, len(m.states))], holds)
	}
	version := strings.Split(got.URL.Path, "/")[1]

	switch {
	case got.body != p.arguments:
		return "as " + got.body
	case strings.Contains(got.body, "5000"):
		return "it breaks the rule"
	case !some(func(s paymentState) bool { return !s.stopped[p.key] }):
		return "its key was revoked"
	case !some(func(s paymentState) bool { return !s.stopped[version] }):
		return "its version was unpublished"
	case !some(func(s paymentState) bool { return s.active == version }):
		return "another version was active"
	default:
		return ""
	}
}

// faultOfApproval is "" if the approver approved just what the upstream got, and that still held.
func (m *approvalModel) faultOfApproval(id string, p payment, got received) string {
	if !slices.Equal(m.decisions[id], []string{"approve"}) {
		return fmt.Sprintf("the decisions on that were %q", m.decisions[id])
	}

	shown := m.shown[id]
	approved := []string{
		shown.Get("user").Str(),
		"/" + shown.Get("version").Str() + "/" + shown.Get("operation").Str(),
		shown.Get("arguments").Get("amount").Text,
	}
	body, err := jsontree.Parse([]byte(got.body))
	check(m, err)
	if !slices.Equal(approved, []string{got.Header.Get("X-User"), got.URL.Path, body.Get("amount").Text}) {
		return fmt.Sprintf("that was for %q", approved)
	}

	expiresAt, err := time.Parse(time.RFC3339, shown.Get("expires_at").Str())
	check(m, err)
	if !p.startedAt.Before(expiresAt) {
		return "that had expired"
	}
	return ""
}

// judgeStatuses holds each approval's last status to the events of its decisions. One can be used and have sent
// nothing, if the store failed just then.
func (m *approvalModel) judgeStatuses(sentUnder map[string]string) {
	ids := m.walk("/approvals?", 1000, "id")
	statuses := m.walk("/approvals?", 1000, "status")
	possible := map[string][]string{
		"":             {"pending", "expired"},
		"approve":      {"approved", "used", "expired"},
		"deny":         {"denied"},
		"approve deny": {"denied"},
	}
	for i, id := range ids {
		allowed := possible[strings.Join(m.decisions[id], " ")]
		if sentUnder[id] != "" {
			allowed = []string{"used"}
		}
		if !slices.Contains(allowed, statuses[i]) {
			m.Errorf("%s is %s after %q", id, statuses[i], m.decisions[id])
		}
	}
}
