package catalog

import (
	"strconv"

	"toolgate/internal/state/store"
)

// This file says where each item lies in the table. Released stores have these keys, and the IAM
// policies in template.yaml name the partitions, so none of them may change.

// The partitions that are listed.
const (
	hostPartition    = "host"
	versionPartition = "version"
	toolPartition    = "tool"
	handPartition    = "by_hand"
	keyPartition     = "key"
	toolsetPartition = "toolset"
	eventPartition   = "event"
	indexPartition   = "service_name"
	loosePartition   = "loose"
)

// revisionKey is the item that every change to a tool or to a version's status rewrites. So its Rev stands for the
// whole set of live tools.
var revisionKey = store.Key{Partition: "revision", Sort: "tools"}

// journalKey is where the journal's entry of a number lies, until a later one takes its place.
func journalKey(number int) store.Key {
	return store.Key{Partition: revisionKey.Partition, Sort: "journal#" + strconv.Itoa(number%journalLength)}
}

// indexKey says that a service may have a tool of this name.
func indexKey(service, name string) store.Key {
	return store.Key{Partition: indexPartition, Sort: service + "#" + name}
}

// indexOf is the range of one service's names.
func indexOf(service string) store.Range {
	return store.Range{Partition: indexPartition, After: service + "#", Before: AfterService(service)}
}

// indexMarkKey is the item that says when those names are all there are.
var indexMarkKey = store.Key{Partition: revisionKey.Partition, Sort: "index"}

func hostKey(host string) store.Key {
	return store.Key{Partition: hostPartition, Sort: host}
}

func toolKey(name string) store.Key {
	return store.Key{Partition: toolPartition, Sort: name}
}

// handKey is where the places lie that a tool's name has had by hand.
func handKey(name string) store.Key {
	return store.Key{Partition: handPartition, Sort: name}
}

// bearerKey is the store.Key of the item that holds a caller's Key.
func bearerKey(id string) store.Key {
	return store.Key{Partition: keyPartition, Sort: id}
}

func toolsetKey(name string) store.Key {
	return store.Key{Partition: toolsetPartition, Sort: name}
}

func eventKey(id string) store.Key {
	return store.Key{Partition: eventPartition, Sort: id}
}

// decisionKey is where the decision on a held call lies.
func decisionKey(id string) store.Key {
	return store.Key{Partition: "decision#" + id, Sort: "decision"}
}

// grantKey has a partition of its own, so that the mcp function can be allowed to delete it and nothing else.
func grantKey(id string) store.Key {
	return store.Key{Partition: "grant#" + id, Sort: "grant"}
}

func versionKey(ref Ref) store.Key {
	return store.Key{Partition: versionPartition, Sort: ref.Service + "#" + ref.Version}
}

// versionsOf is the range of one service's versions.
func versionsOf(service string) store.Range {
	return store.Range{Partition: versionPartition, After: service + "#", Before: AfterService(service)}
}

// AfterService returns the Window.After at which a list of versions goes on with the next service. The
// character $ comes right after #.
func AfterService(service string) string {
	return service + "$"
}

// outlineKey is where the list of a document's operations lies. Content is stored under its digest,
// each operation in a partition of its own. Once it has been published, it is never deleted.
func outlineKey(digest string) store.Key {
	return store.Key{Partition: "outline#" + digest, Sort: "outline"}
}

// contractKey is where one operation of a document lies.
func contractKey(digest, operation string) store.Key {
	return store.Key{Partition: "contract#" + digest + "#" + operation, Sort: "contract"}
}

// packKey is where one of a document's packs lies.
func packKey(digest string, number int) store.Key {
	return store.Key{Partition: outlineKey(digest).Partition, Sort: "pack#" + strconv.Itoa(number)}
}

// looseKey is the item that marks content which no version has.
func looseKey(digest string) store.Key {
	return store.Key{Partition: loosePartition, Sort: digest}
}
