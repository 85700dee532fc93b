package words

import (
	"toolgate/internal/contract"
)

func rules(c *contract.Compiled) []Sentence {
	var sentences []Sentence
	for i, guard := range c.RuleGuards {
		rule := say("A call is refused unless ").thenCondition(guard)
		sentences = append(sentences, rule.then(" The model is told: %s", c.Operation.Rules[i].Sentence()))
	}
	return sentences
}

// approval returns nil for an operation that needs none.
func approval(c *contract.Compiled) []Sentence {
	needed := c.Operation.Approval
	if needed == nil {
		return nil
	}

	held := say("Every call is held until a person approves it.")
	if len(c.Exemptions) > 0 {
		held = say("A call is held until a person approves it, unless all of this is so:")
	}
	sentences := []Sentence{held}
	for _, guard := range c.Exemptions {
		sentences = append(sentences, say("– ").thenCondition(guard))
	}

	if len(needed.Roles) > 0 {
		byRole := say("Someone else in the caller's tenant may approve, if they have the role ")
		sentences = append(sentences, byRole.thenList(needed.Roles, "or").then("."))
	}
	if needed.Self {
		sentences = append(sentences, caution("The caller may approve their own call, in person."))
	}
	within := Count(int(needed.Lifetime().Seconds()), "second")
	return append(sentences, say("It must be approved and repeated within "+within+", and then runs once."))
}

// thenCondition ends the sentence with what makes a condition hold.
func (s Sentence) thenCondition(guard *contract.Guard) Sentence {
	if guard.Check != nil {
		s = s.then("each value of %s fits %s", guard.Argument, guard.Check.Source.String())
	} else {
		s = s.then("each value of %s is among the caller's %s", guard.Argument, guard.Among)
	}

	if guard.Optional {
		s = s.then(", or there is none")
		s.Caution = true
	}
	if len(guard.ExceptRoles) > 0 {
		s = s.then(", or the caller has the role ").thenList(guard.ExceptRoles, "or")
	}
	return s.then(".")
}
