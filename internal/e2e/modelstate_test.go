package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolgate/internal/demo"
)

// modelFiles gives, by version, each operation with its `tool:`. Version 2 renames a tool and lacks an
// operation. Version 3 deletes a `tool:`, and gives a name that admins also map by hand.
var modelFiles = map[string]map[string]string{
	"1": {"read": "s_read", "write": "s_write", "spare": ""},
	"2": {"read": "s_find", "write": "s_write"},
	"3": {"read": "s_read", "write": "", "spare": "extra"},
}

var (
	modelVersions = slices.Sorted(maps.Keys(modelFiles))
	modelNames    = []string{"s_read", "s_find", "s_write", "extra", "alias"}
)

// modelFile returns a version's service file. Each operation's path is /VERSION/OPERATION.
func modelFile(version string) string {
	var file strings.Builder
	fmt.Fprintf(&file, "service: s\nversion: %q\nbase_url: http://%s\noperations:\n", version, demo.Addr)
	for _, id := range slices.Sorted(maps.Keys(modelFiles[version])) {
		method := "GET"
		if id == "write" {
			method = "POST"
		}
		fmt.Fprintf(&file, "  - {id: %s, purpose: Test., method: %s, path: /%s/%s", id, method, version, id)
		if tool := modelFiles[version][id]; tool != "" {
			fmt.Fprintf(&file, ", tool: %s", tool)
		}
		file.WriteString("}\n")
	}
	return file.String()
}

// The service t changes beside s, and has enough tools to be packed. Its one version is named unlike those of s.
const otherVersion = "4"

var otherOperations = []string{"a", "b", "c", "d", "e"}

func otherFile() string {
	var operations []string
	for _, id := range otherOperations {
		operations = append(operations, id+" GET /"+id)
	}
	return service("t", otherVersion, operations...)
}

// draftFile returns one of several contents for a draft of the service u.
func draftFile(edition string) string {
	const format = `{"service":"u","version":"draft","title":%q,"base_url":"https://example.com","operations":[` +
		`{"id":"a","purpose":"Test.","method":"GET","path":"/"},` +
		`{"id":"b","purpose":"Test.","method":"GET","path":"/"}]}`
	return fmt.Sprintf(format, edition)
}

// place is the operation that a name is mapped to.
type place struct {
	version   string
	operation string
}

func (p place) exists() bool {
	_, found := modelFiles[p.version][p.operation]
	return found
}

// nameIn is a name under one version.
type nameIn struct {
	name    string
	version string
}

// state is the model of a catalog with the service s, whose versions are modelFiles, and with t and u.
type state struct {
	// published says of each version whether it is.
	published map[string]bool
	// tools holds each mapped name's place.
	tools map[string]place
	// byHand holds the operation that a name has or had by hand in a version.
	byHand map[nameIn]string
	// used holds the names that were ever mapped, and disabled those that are off.
	used     map[string]bool
	disabled map[string]bool
	// revoked says of each key id whether it is.
	revoked map[string]bool
	// draft is the edition of u's draft, or "" if there is none.
	draft string
}

// firstState has every version published, and the first one active.
func firstState() state {
	s := state{
		published: map[string]bool{"1": true, "2": true, "3": true, otherVersion: true},
		tools:     map[string]place{},
		byHand:    map[nameIn]string{},
		used:      map[string]bool{},
		disabled:  map[string]bool{},
		revoked:   map[string]bool{},
	}
	s.activate("1")
	return s
}

func (s state) clone() state {
	return state{
		published: maps.Clone(s.published),
		tools:     maps.Clone(s.tools),
		byHand:    maps.Clone(s.byHand),
		used:      maps.Clone(s.used),
		disabled:  maps.Clone(s.disabled),
		revoked:   maps.Clone(s.revoked),
		draft:     s.draft,
	}
}

// activate leaves the file's names, and those mapped by hand: the ones that the version had before, and the
// present ones if it has their operation.
func (s state) activate(version string) {
	if !s.published[version] {
		return
	}

	next := map[string]place{}
	for name, at := range s.tools {
		followed := place{version: version, operation: at.operation}
		isByHand := s.byHand[nameIn{name: name, version: at.version}] == at.operation
		if isByHand && followed.exists() {
			next[name] = followed
		}
	}
	for had, operation := range s.byHand {
		if had.version == version {
			next[had.name] = place{version: version, operation: operation}
		}
	}

	byHand := maps.Clone(next)
	for operation, name := range modelFiles[version] {
		if name != "" {
			next[name] = place{version: version, operation: operation}
			delete(byHand, name)
		}
	}
	for name, at := range byHand {
		s.byHand[nameIn{name: name, version: version}] = at.operation
	}

	clear(s.tools)
	for name, at := range next {
		s.tools[name] = at
		s.used[name] = true
	}
}

func (s state) mapName(name string, at place) {
	_, isTaken := s.tools[name]
	if isTaken || !at.exists() || !s.published[at.version] {
		return
	}
	s.tools[name] = at
	s.used[name] = true

	here := nameIn{name: name, version: at.version}
	delete(s.byHand, here)
	if modelFiles[at.version][at.operation] != name {
		s.byHand[here] = at.operation
	}
}

func (s state) unmap(name string) {
	if _, isMapped := s.tools[name]; !isMapped {
		return
	}
	delete(s.tools, name)
	maps.DeleteFunc(s.byHand, func(had nameIn, _ string) bool {
		return had.name == name
	})
}

// isOn reports whether a name is mapped and not disabled. It is live if its version is published too.
func (s state) isOn(name string) bool {
	_, isMapped := s.tools[name]
	return isMapped && !s.disabled[name]
}

// listing returns what tools/list must give, as "name version" in the order of the names.
func (s state) listing() []string {
	var tools []string
	for _, name := range slices.Sorted(maps.Keys(s.tools)) {
		version := s.tools[name].version
		if s.isOn(name) && s.published[version] {
			tools = append(tools, name+" "+version)
		}
	}
	if s.published[otherVersion] {
		for _, id := range otherOperations {
			tools = append(tools, "t_"+id+" "+otherVersion)
		}
	}
	return tools
}

// shown returns all that the admin API must show of the state, in the words of model.read.
func (s state) shown() []string {
	var facts []string
	for version, isPublished := range s.published {
		facts = append(facts, versionFact(version, isPublished))
	}
	for name, at := range s.tools {
		facts = append(facts, toolFact(name, at, s.disabled[name]))
	}
	for _, id := range otherOperations {
		facts = append(facts, toolFact("t_"+id, place{version: otherVersion, operation: id}, false))
	}
	if s.draft != "" {
		facts = append(facts, draftFact(s.draft))
	}
	for id := range s.revoked {
		facts = append(facts, revokedFact(id))
	}
	slices.Sort(facts)
	return facts
}

func versionFact(version string, isPublished bool) string {
	return fmt.Sprintf("version %s is published: %t", version, isPublished)
}

func toolFact(name string, at place, isDisabled bool) string {
	return fmt.Sprintf("%s is %s of version %s, disabled: %t", name, at.operation, at.version, isDisabled)
}

func revokedFact(id string) string {
	return "the key " + id + " is revoked"
}

func draftFact(edition string) string {
	return "the draft is whole, and is the edition " + edition
}
