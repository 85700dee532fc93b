package diff_test

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/call/request"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
)

var (
	pairsPerScene = flag.Int("diff.pairs", 400, "how many pairs of versions the property test draws for each scene")
	seed          = flag.Uint64("diff.seed", 1, "the seed of the property test")
)

const callsPerPair = 60

// The judge is the call path itself. If the diff finds no break, the new version accepts each call that the old one
// did, and shows all that it showed. If the diff finds no widening, the new version accepts no other call, sends the
// same request, and shows nothing more.
func TestTheCallPathAgrees(t *testing.T) {
	t.Parallel()
	for _, scene := range scenes {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			run := propertyRun{dice: newDice(t, *seed), scene: scene, pairs: map[finding.Effect]int{}}
			for range *pairsPerScene {
				run.checkPair()
			}

			pairs := run.pairs
			t.Logf("pairs: %d neither, %d only break, %d only widen, %d both",
				pairs[finding.Neither], pairs[finding.Breaks], pairs[finding.Widens], pairs[finding.Both])
			t.Logf("%d accepted calls compared, %d replies excused", run.compared, run.excused)
			for effect := range finding.Both + 1 {
				if run.pairs[effect] < *pairsPerScene/50 {
					t.Errorf("only %d pairs have the effect %d", run.pairs[effect], effect)
				}
			}
			if run.compared < *pairsPerScene*callsPerPair/10 || run.excused > run.compared/20 {
				t.Errorf("only %d calls were compared, and %d were excused", run.compared, run.excused)
			}
		})
	}
}

// propertyRun checks the pairs of one scene, and counts what it has checked.
type propertyRun struct {
	*dice
	scene scene
	pairs map[finding.Effect]int
	// compared counts the calls that one version accepted, and the other was then held to.
	compared int
	excused  int
}

// version is a valid document of one operation.
type version struct {
	*contract.Compiled
	doc  *contract.Document
	text string
	// isNext is whether it is the new version of its pair.
	isNext bool
}

func newVersion(source *jsontree.Value) *version {
	doc, _ := lint.Parse(source)
	if doc == nil {
		return nil
	}
	compiled, _ := contract.Compile(doc.Contract(0)) // Lint has compiled it.
	text, _ := doc.Encode()
	return &version{Compiled: compiled, doc: doc, text: string(text)}
}

func (r *propertyRun) drawPair() (old, next *version) {
	for {
		source := r.scene.draw(r.dice)
		old = newVersion(source)
		if old == nil {
			continue
		}
		for range pick(r.dice, 1, 1, 1, 2, 3) {
			r.scene.edit(r.dice, source)
		}
		next = newVersion(source)
		if next == nil || next.text == old.text {
			continue
		}
		if r.oneIn(2) {
			return next, old // An edit and its reverse are equally likely.
		}
		return old, next
	}
}

func (r *propertyRun) checkPair() {
	old, next := r.drawPair()
	next.isNext = true
	changes := diff.Documents(old.doc, next.doc)
	fail := func(problem string) {
		r.t.Fatalf("%s\nold:  %s\nnext: %s\ndiff: %q", problem, old.text, next.text, describe(changes))
	}
	if problem := checkPlaces(old.doc, next.doc, changes); problem != "" {
		fail(problem)
	}

	var effect finding.Effect
	for _, change := range changes {
		effect |= finding.Breaks.If(change.Kind == diff.Breaks) | finding.Widens.If(change.Kind == diff.Widens)
	}
	r.pairs[effect]++

	for i := 0; i < callsPerPair && effect != finding.Both; i++ {
		root := pick(r.dice, old, next).Input.Source
		c := call{caller: r.caller(), arguments: r.objectFor(root, root, 5), reply: r.reply()}
		was := c.run(r.t, old)
		is := c.run(r.t, next)

		if !effect.Has(finding.Breaks) {
			if problem := r.lacks(is, was); problem != "" {
				fail("no break was found, but the new version " + problem + c.String())
			}
		}
		if !effect.Has(finding.Widens) {
			if problem := cmp.Or(r.lacks(was, is), r.doesLess(c, was, is)); problem != "" {
				fail("no widening was found, but the old version " + problem + c.String())
			}
		}
	}
}

// doesLess says what the new version sends, or says in a failure, that the old one does not. It may be "".
func (r *propertyRun) doesLess(c call, was, is outcome) string {
	if is.sent != "" && is.sent != was.sent {
		return "sends " + was.sent + " in place of " + is.sent
	}

	// A message that the old version passes on from a 400 is not hidden by it.
	asError := *c.reply
	asError.Status = http.StatusBadRequest
	c.reply = &asError
	known := slices.Concat(was.shown, was.said, c.run(r.t, was.version).said)
	if missing := finding.Without(is.said, known); len(missing) > 0 {
		return fmt.Sprintf("does not say %q", missing)
	}
	return ""
}

// checkPlaces says what is wrong if there are no changes, or if one has other values than those at its place.
func checkPlaces(old, next *contract.Document, changes []diff.Change) string {
	if len(changes) == 0 {
		return "the digests differ, and no change was found"
	}
	textAt := func(doc *contract.Document, change diff.Change) string {
		text, _ := doc.Encode()
		root, _ := jsontree.Parse(text)
		if change.Operation != "" {
			root = valueAt(root, operationPlace)
		}
		if value := valueAt(root, change.Place); value != nil {
			return value.String()
		}
		return ""
	}
	for _, change := range changes {
		if string(change.Old) != textAt(old, change) || string(change.New) != textAt(next, change) {
			return fmt.Sprintf("%s does not hold %s and %s", change.Place, change.Old, change.New)
		}
	}
	return ""
}

// lacks says what one outcome lacks that the other has, or is "".
func (r *propertyRun) lacks(own, other outcome) string {
	if other.isAccepted() {
		r.compared++
	}
	switch {
	case other.sent == "":
		return ""
	case own.sent == "":
		return "refuses the call: " + own.refusal
	case other.isAccepted() && !own.isAccepted():
		if isTrustedAbout(own, other) {
			r.excused++
			return ""
		}
		return "refuses the reply: " + own.refusal
	}

	if missing := finding.Without(other.shown, own.shown); len(missing) > 0 {
		return fmt.Sprintf("does not show %q", missing)
	}
	return ""
}

// unforeseeable matches the refusals of a reply for the size, the shape or the type of what result.fields keeps.
var unforeseeable = regexp.MustCompile(`over max_bytes|the shape of the field|not an object or array|result\.schema \(`)

// isTrustedAbout reports whether a reply is refused only for what no diff can know, as docs/diff.md says: the size or
// shape of a part that the other version does not pass on.
func isTrustedAbout(refusing, accepting outcome) bool {
	own := &refusing.version.Operation.Result
	other := &accepting.version.Operation.Result
	keepsOtherParts := !slices.Equal(own.Fields, other.Fields) ||
		!slices.Equal(refusing.version.Selectable, accepting.version.Selectable) ||
		refusing.sent != accepting.sent ||
		own.MaxText != other.MaxText
	hasNoRoomForNewField := refusing.version.isNext && strings.Contains(refusing.refusal, "additionalProperties")
	return keepsOtherParts && !hasNoRoomForNewField && unforeseeable.MatchString(refusing.refusal)
}

// call is one sample: who calls, with what, and what the upstream answers.
type call struct {
	caller    *identity.Principal
	arguments *jsontree.Value
	reply     *result.Reply
}

func (c call) String() string {
	return fmt.Sprintf("\ncaller: %+v\narguments: %s\nreply: %d %v %s",
		*c.caller, c.arguments, c.reply.Status, c.reply.Header, c.reply.Body)
}

// outcome is what a version makes of a call.
type outcome struct {
	version *version
	// sent is the request. It is "" if the call was refused before one was made.
	sent string
	// refusal is "" for a success.
	refusal string
	// shown holds the marks of the reply that reach the model in a success, and said those in a failure's message.
	shown []string
	said  []string
}

func (o outcome) isAccepted() bool {
	return o.refusal == ""
}

var mark = regexp.MustCompile(`«\w+»`)

func (c call) run(t *testing.T, v *version) outcome {
	if has := policy.HasTool(c.caller, "tool", v.Requirements()); !has.Allowed() {
		return outcome{version: v, refusal: has.Reason()}
	}
	p, failure := plan.New(c.caller, plan.Tool{Contract: v.Compiled}, c.arguments)
	if failure != nil {
		return outcome{version: v, refusal: failure.Reason}
	}
	req, failure := request.Build(t.Context(), p)
	if failure != nil {
		return outcome{version: v, refusal: failure.Reason}
	}

	out := outcome{version: v, sent: describeRequest(req)}
	res, failure := result.Check(v.Compiled, p.Arguments(), c.reply)
	if failure != nil {
		out.refusal = failure.Reason
		out.said = mark.FindAllString(failure.Message, -1)
		return out
	}
	out.shown = mark.FindAllString(string(res.Data)+res.Headers.String()+res.NextPage.String(), -1)
	return out
}

// describeRequest returns a text that two requests share if they differ only in the order of their parts. A body with
// no fields counts as none.
func describeRequest(req *http.Request) string {
	text, _ := io.ReadAll(req.Body)
	body := string(text)
	if form, err := url.ParseQuery(body); err == nil && req.Header.Get("Content-Type") == contract.BodyForm {
		body = form.Encode()
	}
	if body == "" || body == "{}" {
		body = ""
		req.Header.Del("Content-Type")
	}
	if value, err := jsontree.Parse([]byte(body)); err == nil {
		body = schema.Fingerprint(value)
	}
	return fmt.Sprintf("%s %s%s?%s %v %q",
		req.Method, req.URL.Host, req.URL.EscapedPath(), req.URL.Query().Encode(), req.Header, body)
}
