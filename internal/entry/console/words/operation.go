package words

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// Operation is what one operation allows.
type Operation struct {
	ID      string
	Tool    string
	Purpose string
	// SchemaTexts holds the other prose that the model reads, apart from the Description of each argument.
	SchemaTexts []string
	Writes      bool

	// Callers says who may call it.
	Callers []Sentence
	// Request says what is sent where. Arguments holds the part of that which the model chooses.
	Request   []Sentence
	Arguments []Argument
	// Rules says which values are refused, and Approval which calls are held. Each is nil if there are none.
	Rules    []Sentence
	Approval []Sentence
	// Credentials says how the gateway signs in to the upstream.
	Credentials []Sentence
	// Fields lists what the model may see of a reply, and Result holds all else about that.
	Fields []string
	Result []Sentence
	// Effect says whether it writes, and what is recorded.
	Effect []Sentence
}

// Describe returns the words for a contract.
func Describe(c *contract.Compiled) Operation {
	return Operation{
		ID:          c.Operation.ID,
		Tool:        c.Operation.Tool,
		Purpose:     c.Operation.Purpose,
		SchemaTexts: schemaTexts(c),
		Writes:      c.Effect() == contract.Write,
		Callers:     callers(c.Contract),
		Request:     request(c),
		Arguments:   arguments(c),
		Rules:       rules(c),
		Approval:    approval(c),
		Credentials: credentials(&c.Service),
		Fields:      fields(c.Contract),
		Result:      result(c.Contract),
		Effect:      []Sentence{effect(c.Contract), recorded(c)},
	}
}

func schemaTexts(c *contract.Compiled) []string {
	var texts []string
	add := func(node *jsontree.Value, keywords ...string) {
		for _, keyword := range keywords {
			if text := node.Get(keyword).Str(); text != "" {
				texts = append(texts, text)
			}
		}
	}

	schema.Walk(c.Input.Source, func(at jsontree.Pointer, node *jsontree.Value) {
		add(node, "title", "$comment")
		isArgument := len(at) == 2 && at[0] == "properties"
		if !isArgument {
			add(node, "description")
		}
	})
	if c.Output != nil {
		schema.Walk(c.Output.Source, func(_ jsontree.Pointer, node *jsontree.Value) {
			add(node, "title", "$comment", "description")
		})
	}
	return texts
}

func callers(c *contract.Contract) []Sentence {
	needs := c.Requirements()

	sentences := []Sentence{say("Callers who have the role ").thenList(needs.Roles, "or").then(".")}
	if len(needs.Roles) == 0 {
		sentences[0] = caution("Any caller whose key or sign-in the gateway accepts. No role is needed.")
	}
	if needs.Write {
		sentences = append(sentences, say("They must be allowed to write."))
	}

	// Every caller has a user.
	facts := slices.Compact(slices.Sorted(slices.Values(needs.Facts)))
	facts = slices.DeleteFunc(facts, func(fact string) bool {
		return fact == "user"
	})
	if len(facts) > 0 {
		sentences = append(sentences, say("Their key or sign-in must give their ").thenList(facts, "and").then("."))
	}
	if needs.AccessToken {
		sentences = append(sentences, say("They must sign in at the issuer. A key is not enough."))
	}
	if c.Operation.Tool == "" {
		sentences = append(sentences, say("The file gives it no tool name, so it needs one that an admin maps."))
	}
	return sentences
}

func effect(c *contract.Contract) Sentence {
	method := c.Operation.Method
	switch {
	case c.Destructive():
		return caution("It writes, and may change or delete what exists.")
	case c.Effect() == contract.Write:
		return caution("It writes. Its author says that it only adds.")
	case c.Service.IsMCP():
		return caution("Its author says that it only reads. The gateway cannot tell what the server's tool does, " +
			"and callers who may not write can use it.")
	case contract.DefaultEffect(method) == contract.Write:
		return caution("Its author says that it only reads, although it sends %s. "+
			"Callers who may not write can use it.", method)
	default:
		return say("It only reads.")
	}
}

func recorded(c *contract.Compiled) Sentence {
	if slices.Contains(c.Audit(), contract.EveryArgument) {
		return say("Each call is recorded with the value of every argument.")
	}

	// A service's list may name arguments that this operation lacks.
	audited := slices.DeleteFunc(slices.Clone(c.Audit()), func(name string) bool {
		return !c.Open && !slices.Contains(c.Arguments, name)
	})
	if len(audited) == 0 {
		return say("Each call is recorded, without its arguments.")
	}
	return say("Each call is recorded with the value of ").thenList(audited, "and").then(".")
}
