package diff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Move is what an activation would do to one tool's name.
type Move struct {
	Name string
	// From is the contract that the name has now. It is nil if the name is not mapped, or if its version is
	// not published.
	From *contract.Contract
	// To is the contract that it would have. It is nil if the name would go.
	To *contract.Contract
}

// Live lists what activating next would change for a service. Live is the version that next would replace,
// or nil if there is none. Moves holds every name that would change. The two documents alone cannot
// tell of a name that was mapped or unmapped by hand, or that uses yet another version.
func Live(live, next *contract.Document, moves []Move) []Change {
	plan := livePlan{before: newIndex(live), after: newIndex(next), isListed: map[changeKey]bool{}}
	if live != nil {
		plan.add("", Documents(live, next))
	} else {
		plan.add("", firstService(&next.Service))
		for i := range next.Operations {
			plan.add("", additions(nil, next.Contract(i)))
		}
	}

	for _, move := range moves {
		switch {
		case move.To == nil:
			plan.addRemoval(move)
		case move.From == nil:
			plan.addReturn(move)
		default:
			plan.addMove(move)
		}
	}
	return plan.changes
}

// livePlan collects the changes of an activation.
type livePlan struct {
	// before and after are the live document and the next one.
	before   index
	after    index
	changes  []Change
	isListed map[changeKey]bool
}

// changeKey is a Change in a form that can be compared.
type changeKey struct {
	kind      ChangeKind
	operation string
	message   string
	place     string
	old       string
	next      string
}

func keyOf(change Change) changeKey {
	return changeKey{
		kind:      change.Kind,
		operation: change.Operation,
		message:   change.Message,
		place:     change.Place,
		old:       string(change.Old),
		next:      string(change.New),
	}
}

// add lists changes with a prefix to their messages, but not those that are listed already, with it or without.
func (p *livePlan) add(prefix string, changes []Change) {
	for _, change := range changes {
		isListedPlain := p.isListed[keyOf(change)]
		change.Message = prefix + change.Message
		if !isListedPlain && !p.isListed[keyOf(change)] {
			p.isListed[keyOf(change)] = true
			p.changes = append(p.changes, change)
		}
	}
}

// addRemoval lists a name that goes, unless the documents show that by themselves.
func (p *livePlan) addRemoval(move Move) {
	if p.before.byTool[move.Name] != nil && p.after.byTool[move.Name] == nil {
		return
	}

	var r report
	at := finding.Pair{Place: jsontree.Pointer{"tool"}, Old: jsontree.NewString(move.Name)}
	if move.From == nil {
		r.add(at, neither, "the name %s is gone, which no published version was behind", move.Name)
		p.add("", r.changes(""))
		return
	}
	r.add(at, breaks, "the tool %s is gone", move.Name)
	p.add("", r.changes(move.From.Operation.ID))
}

// addReturn lists a name that is no tool now and becomes one, unless the documents show that it is new.
func (p *livePlan) addReturn(move Move) {
	if p.before.byTool[move.Name] == nil && p.after.byTool[move.Name] != nil {
		return
	}

	var r report
	at := finding.Pair{Place: jsontree.Pointer{"tool"}, Next: jsontree.NewString(move.Name)}
	r.add(at, widens, "the tool %s goes live for this %s", move.Name, readOrWrite(move.To))
	p.add("", r.changes(move.To.Operation.ID))
}

// addMove lists what a name that stays meets, unless it goes a way that Documents has followed.
func (p *livePlan) addMove(move Move) {
	from := move.From
	live := p.before.byID[from.Operation.ID]
	isOnLive := live != nil && live.Service.Name == from.Service.Name && live.Service.Version == from.Service.Version
	keepsID := from.Operation.ID == move.To.Operation.ID
	followsTool := from.Operation.Tool == move.Name && move.To.Operation.Tool == move.Name
	isFollowed := keepsID || followsTool
	if isOnLive && isFollowed {
		return
	}

	if keepsID {
		p.add("from "+from.Service.Name+"@"+from.Service.Version+": ", Contracts(from, move.To))
		return
	}

	var r report
	at := finding.Pair{
		Place: jsontree.Pointer{"id"},
		Old:   jsontree.NewString(from.Operation.ID),
		Next:  jsontree.NewString(move.To.Operation.ID),
	}
	r.add(at, neither, "the tool %s moves to %s", move.Name, move.To.Operation.ID)
	p.add("", r.changes(from.Operation.ID))
	p.add(movePrefix(move.Name, move.To), Contracts(from, move.To))
}
