package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"toolgate/internal/base/jsontree"
)

// Three callers repeat a few payments on two instances. Meanwhile an approver approves, denies and withdraws them,
// some expire, and an admin unpublishes, activates and revokes. The store fails at random and loses replies.
//
// No payment over the limit may be sent without a live approval of exactly that payment, and no approval may send
// two. Each decision must happen wholly, with its event, or not at all.

// paymentsFile has a tool whose approvals outlast the run, and one whose approvals do not.
func paymentsFile(version string) string {
	const members = "input_schema: {type: object, properties: {amount: {type: number}, to: {}}}, " +
		"inject: [{from: user, in: header, name: X-User}], rules: [{argument: amount, schema: {maximum: 1000}}], " +
		"approval: {roles: [supervisor], unless: [{argument: amount, schema: {maximum: 100}}], expires_s: %d}"
	return service("pay", version,
		"slow POST /"+version+"/slow "+fmt.Sprintf(members, 900),
		"quick POST /"+version+"/quick "+fmt.Sprintf(members, 1))
}

// paymentState is what decides whether a payment may run, apart from its approval.
type paymentState struct {
	// active is a version, and stopped holds the unpublished versions and the ids of the revoked keys.
	active  string
	stopped map[string]bool
}

// payment is one call and its answer.
type payment struct {
	observation
	arguments string
	startedAt time.Time
}

// approvalModel is one run. Its model's history is not used.
type approvalModel struct {
	*model
	approver string
	// states holds the first state, and the state after each change.
	states []paymentState

	// shown holds each approval as the approver saw it, and decisions the actions that took effect, by its id.
	shown     map[string]*jsontree.Value
	decisions map[string][]string
	// lateTries counts the decisions that were tried on expired calls.
	lateTries int
}

// runApprovalModel returns how many operations there were, as runModel does.
func runApprovalModel(w *world, seed uint64, changes int) int {
	m := &approvalModel{
		model:     &model{world: w, sound: w.addInstance(w.catalog, w.calls), tokens: map[string]string{}},
		approver:  w.key(supervisor),
		states:    []paymentState{{active: "1", stopped: map[string]bool{}}},
		shown:     map[string]*jsontree.Value{},
		decisions: map[string][]string{},
	}
	w.publish(paymentsFile("2"), paymentsFile("1"))
	for i := range 8 {
		key := w.admin(201, "POST /keys", fmt.Sprintf(`{"user":"payer%d","tenant":"t1","write":true}`, i%2))
		m.tokens[key.at("/id").Str()] = key.at("/token").Str()
	}

	twins := underLoad(w, seed, m.pay, func(r *rand.Rand) {
		m.work(r, changes)
	})
	payments := slices.Concat(twins...)
	m.judgePayments(payments)
	return len(m.states) - 1 + len(payments)
}

// work makes at least a number of changes, and goes on until it has seen each way in which an approval can end.
func (m *approvalModel) work(r *rand.Rand, changes int) {
	giveUp := time.Now().Add(3 * time.Minute)
	for !m.Failed() {
		m.step(r)
		if len(m.states) > changes && m.lateTries >= 10 && m.hasSeen("used", "denied") {
			return
		}
		if time.Now().After(giveUp) {
			m.Error("no approval was used, none denied, or too few expired")
		}
	}
}

func (m *approvalModel) hasSeen(statuses ...string) bool {
	return !slices.ContainsFunc(statuses, func(status string) bool {
		return len(m.ask("approvals?limit=1&status="+status).Elements()) == 0
	})
}

// pay draws from few payments, so that each is often repeated. It sends it to every instance at once.
func (m *approvalModel) pay(r *rand.Rand) []payment {
	amount := pick(r, "50", "200", "200", "200.0", "201", "300", "5000")
	p := payment{
		observation: observation{
			key:   pick(r, m.keys()...),
			tool:  pick(r, "pay_slow", "pay_quick"),
			first: int(m.settled.Load()),
		},
		arguments: fmt.Sprintf(pick(r, `{"amount":%s,"to":"x"}`, `{"to":"x","amount":%s}`), amount),
		startedAt: time.Now(),
	}

	twins := slices.Repeat([]payment{p}, len(m.urls))
	var calls sync.WaitGroup
	for i, url := range m.urls {
		calls.Go(func() {
			twins[i].response = send("POST", url+"/mcp", m.tokens[p.key], callMessage(p.tool, p.arguments))
			twins[i].last = int(m.settled.Load()) + 1
		})
	}
	calls.Wait()
	return twins
}

// step makes one random decision or change.
func (m *approvalModel) step(r *rand.Rand) {
	now := m.states[len(m.states)-1]
	after := paymentState{active: now.active, stopped: maps.Clone(now.stopped)}
	version := pick(r, "1", "2")
	route := ""

	switch action := pick(r, slices.Concat(decisionActions, changeActions)...); action {
	case "publish", "unpublish":
		after.stopped[version] = action == "unpublish"
		route = "POST /versions/pay/" + version + "/" + action
	case "activate":
		after.active = version
		route = "POST /versions/pay/" + version + "/activate"
	case "revoke":
		id := pick(r, m.keys()[:revocableKeys]...)
		after.stopped[id] = true
		route = "DELETE /keys/" + id
	default:
		m.decideOne(r, action)
	}

	if route != "" {
		res, hasEvent := m.request(r, rootToken, route)
		if res.status/100 == 2 || hasEvent {
			now = after
		}
	}
	m.states = append(m.states, now)
	m.settled.Add(1)
}

var (
	decisionActions = slices.Concat(slices.Repeat([]string{"approve"}, 12), []string{"deny", "withdraw"})
	changeActions   = []string{"publish", "publish", "publish", "publish", "unpublish", "activate", "revoke"}
)

// request sends a request with no body to a random instance, and reports whether it left an event.
func (m *approvalModel) request(r *rand.Rand, token, route string) (response, bool) {
	method, path, _ := strings.Cut(route, " ")
	lastEvent := m.ask("events?limit=1").String()
	res := send(method, pick(r, m.urls...)+"/admin"+path, token, "")
	return res, m.ask("events?limit=1").String() != lastEvent
}

// decideOne also tries approvals that have expired. It leaves payments of 300 waiting, so that some do. It denies
// no lasting one of 200, as that would end the payment for the rest of the run.
func (m *approvalModel) decideOne(r *rand.Rand, action string) {
	status := pick(r, "pending", "pending", "pending", "expired")
	verb := action
	if action == "withdraw" {
		status = pick(r, "approved", "approved", "used")
		verb = "deny"
	}
	candidates := m.ask("approvals?limit=20&status=" + status).Elements()
	if len(candidates) == 0 {
		return
	}
	held := pick(r, candidates...)
	amount := held.Get("arguments").Get("amount").Text
	staysWaiting := amount == "300" && status == "pending"
	staysAllowed := amount == "200" && verb == "deny" && held.Get("tool").Str() == "pay_slow"
	if staysWaiting || staysAllowed {
		return
	}

	id := held.Get("id").Str()
	m.shown[id] = held
	res, hasEvent := m.request(r, m.approver, "POST /approvals/"+id+"/"+verb)
	if hasEvent {
		m.decisions[id] = append(m.decisions[id], verb)
	}
	if status == "expired" {
		m.lateTries++
	}
	isUnfounded := res.status == 200 && !hasEvent
	isTooLate := hasEvent && slices.Contains([]string{"expired", "used"}, status)
	if isUnfounded || isTooLate {
		m.Errorf("%s of the %s call %s answered %d, and has an event: %t", verb, status, id, res.status, hasEvent)
	}
}
