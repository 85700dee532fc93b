package openapi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// maxArgumentStem leaves room for a suffix, within the clients' limit of 64.
const maxArgumentStem = 48

var (
	notInArgumentName = lazy.Regexp(`[^A-Za-z0-9_-]+`)

	// comparisonWords keeps apart the parameters that differ only in a sign, such as date< and date>.
	comparisonWords = strings.NewReplacer("<=", "_lte", ">=", "_gte", "<", "_lt", ">", "_gt", "!", "_not")
)

func (op *operation) toolName(service string) string {
	return service + "_" + op.id
}

// nameOperations makes each id from the operationId, or else from the method and path: GET /pets/{id} gives
// get_pets_by_id.
func nameOperations(all []*operation, service string) {
	var candidates []importing.Candidate
	for _, op := range all {
		candidates = append(candidates, importing.Candidate{
			Words:  cmp.Or(op.wordsOfID(), importing.SnakeCase(op.method+" "+op.route.words)),
			Source: op.method + " " + op.path,
		})
	}
	for i, id := range importing.IDs(service, candidates) {
		all[i].id = id
	}
}

var (
	uuid = lazy.Regexp(`[[:xdigit:]]{8}([-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}`)
	// hexRun matches a run of hex digits that is longer than any word.
	hexRun = lazy.Regexp(`(^|[^[:alnum:]])[[:xdigit:]]{16,}($|[^[:alnum:]])`)
	// shortHash matches an id of seven or more hex digits, with all its letters in one case.
	shortHash = lazy.Regexp(`^([0-9a-f]{7,}|[0-9A-F]{7,})$`)
	// hexWords matches what has those digits but reads as words, as defaced, ed25519 and face2face do.
	hexWords = lazy.Regexp(`(?i)^([a-f]{2,}[0-9]*|[a-f]+[0-9][a-f]+|[0-9][a-f]+)$`)
	// saysNothing matches what a generator puts beside a hash.
	saysNothing = lazy.Regexp(`^(op|operation|id|urn_uuid|get|head|post|put|patch|delete|[0-9]+)$`)
)

// wordsOfID returns the operationId in snake case, without any hash or UUID that a generator put there.
// It returns "" if that leaves nothing from which a model could tell what the operation does.
func (op *operation) wordsOfID() string {
	id := op.sourceID()
	if shortHash().MatchString(id) && !hexWords().MatchString(id) {
		return ""
	}

	withoutHashes := hexRun().ReplaceAllString(uuid().ReplaceAllString(id, " "), " ")
	words := importing.SnakeCase(withoutHashes)
	if withoutHashes != id && saysNothing().MatchString(words) {
		return ""
	}
	return words
}

// nameArguments gives each argument a distinct name that every client takes. The arguments whose
// wire name is such a name choose first, so that they keep it.
func nameArguments(args []*argument) {
	taken := map[string]bool{}

	for _, arg := range args {
		wireName := arg.param.Name
		if lint.PortableName(wireName) && !taken[wireName] {
			arg.name = wireName
			taken[arg.name] = true
		}
	}

	for _, arg := range args {
		if arg.name == "" {
			arg.name = freeArgumentName(arg.param, taken)
			taken[arg.name] = true
		}
	}
}

// tellNamesakesApart makes each of the arguments that share a name on the wire say where it goes. They
// often share their description too.
func tellNamesakesApart(args []*argument) {
	uses := map[string]int{}
	for _, arg := range args {
		uses[strings.ToLower(argumentStem(arg.param))]++
	}

	for _, arg := range args {
		if uses[strings.ToLower(argumentStem(arg.param))] == 1 {
			continue
		}
		if arg.param.In == contract.InWholeBody {
			arg.addHint("Sent as the whole body.")
		} else {
			arg.addHint(fmt.Sprintf("Sent in the %s as %s.", arg.param.In, arg.param.Name))
		}
	}
}

// argumentStem returns a wire name in the characters that every client takes.
func argumentStem(param contract.Param) string {
	stem := comparisonWords.Replace(param.Name)
	stem = notInArgumentName().ReplaceAllString(stem, "_")
	stem = cmp.Or(strings.Trim(stem, "_"), "arg")
	return truncate(stem, maxArgumentStem)
}

// freeArgumentName returns the first name that is not taken in a series such as id, id_query, id_2.
func freeArgumentName(param contract.Param, taken map[string]bool) string {
	stem := argumentStem(param)
	if !taken[stem] {
		return stem
	}

	place := param.In
	if place == contract.InWholeBody {
		place = contract.InBody
	}

	name := stem + "_" + string(place)
	for n := 2; taken[name]; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}
