// Package contract holds the service document's types, and prepares an operation for calls. It
// does no I/O.
//
// A Document is one version of a service, as its author wrote it in a service file. The types that
// it is made of are the reference for that file. A Contract is one operation of a document with
// what all its operations share, and Compile turns it into the Compiled form that calls use.
//
// A version is known by the digest of its document's JSON. So in the document's types no field may
// move or change its tag, and a new one must be omitted when it is not set. Otherwise stored
// versions would no longer match their files.
package contract

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
)

// Document is one version of a service, as its author wrote it. No default is filled in: the
// methods of Contract apply those.
type Document struct {
	Service
	Operations []Operation `json:"operations"`
}

// Service is what all operations of a version share.
type Service struct {
	// Name is the service's id, the same in all its versions.
	Name string `json:"service"`
	// Version names this release of the service. Its content is frozen from the first publish.
	Version string `json:"version"`
	// Title is the name that assistants show. The default is Name.
	Title string `json:"title,omitzero"`
	// Owner is who answers for the service.
	Owner string `json:"owner,omitzero"`
	// BaseURL is what each operation's path is appended to, or an MCP server's endpoint. An admin must allow its host.
	BaseURL string `json:"base_url"`
	// Auth holds the upstream's credentials. It is nil if the upstream needs none.
	Auth Auths `json:"auth,omitzero"`
	// Inject lists the values that the gateway sets in every operation's request.
	Inject []Inject `json:"inject,omitempty"`
	// Roles is the Roles of each operation that has none of its own.
	Roles []string `json:"roles,omitempty"`
	// Audit is the Audit of each operation that has none of its own. An operation need not have all of
	// these arguments.
	Audit []string `json:"audit,omitempty"`
	// TLS is nil for a service that the system's roots vouch for, and that asks for no certificate.
	TLS *TLS `json:"tls,omitzero"`
	// Protocol is "" for a service that is reached by plain HTTP requests.
	Protocol Protocol `json:"protocol,omitzero"`
}

// Inject is a value that the gateway sets in a request and the model cannot. It has either From or
// Value.
type Inject struct {
	// From names a fact about the caller: "user", "tenant", "roles" or "claims.NAME". A caller who
	// lacks the fact does not have the tool.
	From string `json:"from,omitzero"`
	// Value is a constant.
	Value *jsontree.Value `json:"value,omitzero"`
	// In is the path, the query, a header or the body.
	In Place `json:"in"`
	// Name is the name on the wire.
	Name string `json:"name"`
	// Format is text around the fact that From names, with FormatPlaceholder where the fact goes. A caller
	// whose fact could be taken for part of that text does not have the tool.
	Format string `json:"format,omitzero"`
}

// FormatPlaceholder stands for the caller's fact in Inject.Format, which has it once.
const FormatPlaceholder = "{}"

// Formatted returns a fact within the injection's format, or by itself if there is none.
func (i Inject) Formatted(fact string) string {
	if i.Format == "" {
		return fact
	}
	return strings.Replace(i.Format, FormatPlaceholder, fact, 1)
}

// Place is where in a request a value goes.
type Place string

// The places.
const (
	// InPath fills a {name} of the path.
	InPath Place = "path"
	// InQuery is a query parameter.
	InQuery Place = "query"
	// InHeader is a request header.
	InHeader Place = "header"
	// InBody is one field of the body.
	InBody Place = "body"
	// InWholeBody is the body itself, with no object around it.
	InWholeBody Place = "whole_body"
	// InNone is not sent. It suits an argument that only the gateway reads, such as Result.Select.
	InNone Place = "none"
)

// Contract returns the contract of the operation at index i.
func (d *Document) Contract(i int) *Contract {
	return &Contract{Service: d.Service, Operation: d.Operations[i]}
}

// Find returns the contract of the operation with an id, or nil.
func (d *Document) Find(id string) *Contract {
	for i := range d.Operations {
		if d.Operations[i].ID == id {
			return d.Contract(i)
		}
	}
	return nil
}

// Encode returns the document as compact JSON, the same for the same content.
func (d *Document) Encode() ([]byte, error) {
	return json.Marshal(d, json.Deterministic(true))
}

// Digest returns what identifies the document's content.
func (d *Document) Digest() (string, error) {
	data, err := d.Encode()
	if err != nil {
		return "", err
	}
	return Digest(data), nil
}

// Digest returns the SHA-256 of data, in hex. That of an encoded document identifies its content.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
