// Package openapi turns a Swagger 2.0 or OpenAPI 3 file, here called a spec, into a service
// document. A spec can make it read nothing outside the spec's own folder, and the same input gives the
// same output.
//
// Real specs are large and seldom flawless, so a problem costs as little as it can. An optional part
// that the gateway cannot send is left out of its operation, an operation that cannot work is
// skipped, and the Result names both.
//
// Import shows the steps for the whole spec, and documentWriter.draft those for one operation.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/base/jsontree"
)

// Options says what to import, and as what.
type Options struct {
	// Service is the id of the service, which starts the name of each tool and secret.
	Service string
	// Version replaces the spec's own version, if it is set.
	Version string
	// BaseURL replaces the spec's server, if it is set. A bare origin keeps the spec's base path.
	BaseURL string
	// Tags chooses the operations that have one of these tags.
	Tags []string
	// Only chooses more operations, by ids in which * stands for any text.
	Only []string
	// Paths chooses more operations, by paths in which * stands for any text. With none of the three,
	// all are chosen.
	Paths []string
	// Auth names the security scheme to use. Any that the spec requires with it come too.
	Auth string
	// Writes gives a tool's name to the operations that write, and not only to those that read.
	Writes bool
	// Contracts gives each operation the result rules that its replies call for.
	Contracts bool
}

// Result is what a spec gives.
type Result struct {
	importing.Draft
	// Contracts says what Options.Contracts came to.
	Contracts ContractFigures
}

// Import reads the spec at a location, which is a file's path, an http or https URL, or StandardInput.
// Each operation in the document that it returns has passed lint, though the document as a whole may be
// too large to apply. It is an error if none can be imported.
func Import(location string, options Options) (*Result, error) {
	s, err := openSpec(location)
	if err != nil {
		return nil, err
	}
	defer s.close()

	all, err := s.operations()
	if err != nil {
		return nil, err
	}
	chosen, err := s.choose(all, options)
	if err != nil {
		return nil, err
	}

	// No base URL would help such operations, so none is asked for.
	hopeless := skipsOf(chosen)
	if len(hopeless) == len(chosen) {
		return nil, nothingToCall(s.name, hopeless)
	}

	baseURL, err := s.chooseBaseURL(chosen, options.BaseURL)
	if err != nil {
		return nil, err
	}

	service := s.writeService(options, baseURL)
	auths, notes, err := s.chooseAuth(chosen, options, baseURL)
	if err != nil {
		return nil, err
	}
	if len(auths) > 0 {
		service.Add("auth", jsontree.From(&auths))
	}

	w := documentWriter{spec: s, service: service, auths: auths, options: options, schemaBytes: targetSchemaBytes}
	if options.Contracts {
		w.contracts = s.newContractWriter(all)
	}
	result := w.fittingDocument(chosen)
	if result.Imported == 0 {
		return nil, nothingToCall(s.name, result.Skipped)
	}

	result.Notes = append(notes, result.Notes...)
	result.ChooseFewer = "Choose fewer with --tag TAG, --only ID or --path PATH" + tagHint(all)
	return result, nil
}

// skipsOf returns a Skip for each of the operations that is already known to be of no use.
func skipsOf(ops []*operation) []importing.Skip {
	var skips []importing.Skip
	for _, op := range ops {
		if op.skipReason != nil {
			skips = append(skips, importing.Skip{Operation: op.String(), Reason: op.skipReason.Error()})
		}
	}
	return skips
}

// ErrNothingToCall is the error of a spec in which no chosen operation can be imported.
var ErrNothingToCall = errors.New("no operation that the gateway can call")

// maxSkipsInError is how many operations nothingToCall names.
const maxSkipsInError = 5

// nothingToCall says why every operation was skipped.
func nothingToCall(file string, skips []importing.Skip) error {
	var reasons []string
	onlyWebhooks := true
	for _, skip := range skips {
		reasons = append(reasons, fmt.Sprintf("%.200s: %s", skip.Operation, skip.Reason))
		onlyWebhooks = onlyWebhooks && skip.Reason == errWebhook.Error()
	}

	if onlyWebhooks {
		return fmt.Errorf("%s gives %w, only webhooks: %w", file, ErrNothingToCall, errWebhook)
	}
	if len(reasons) > maxSkipsInError {
		reasons = append(reasons[:maxSkipsInError], fmt.Sprintf("and %d more", len(skips)-maxSkipsInError))
	}
	return fmt.Errorf("%s gives %w: %s", file, ErrNothingToCall, strings.Join(reasons, "; "))
}

// count adds an imported operation to the result's figures and notes.
func (r *Result) count(converted *conversion) {
	op := converted.op
	r.Count(converted.contract)
	for _, part := range converted.in.leftOut {
		r.Notes = append(r.Notes, fmt.Sprintf("%s: left out %s", op, part))
	}
	if converted.derived != nil {
		r.countContract(op, converted.derived)
	}
}

// writeService returns the first fields of the service document, up to base_url.
func (s *spec) writeService(options Options, baseURL string) *node {
	info := s.root.Get("info")
	version := cmp.Or(options.Version, importing.Version(scalarText(info.Get("version"))))
	title := summarise(info.Get("title").Str(), importing.MaxTitleLength)

	service := jsontree.NewObject()
	addString(service, "service", options.Service)
	addString(service, "version", version)
	if title != "" {
		addString(service, "title", title)
	}
	addString(service, "base_url", baseURL)
	return service
}
