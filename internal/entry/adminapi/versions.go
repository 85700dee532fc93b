package adminapi

import (
	"cmp"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// Draft is the answer to POST /admin/versions.
type Draft struct {
	catalog.Version
	Warnings []contract.Finding `json:"warnings"`
}

// VersionDetail is a version with its content.
type VersionDetail struct {
	catalog.Version
	Document *contract.Document `json:"document"`
}

// PublishRequest is the body of a publish.
type PublishRequest struct {
	Digest *string `json:"digest,omitzero"`
}

// ActivateRequest is the body of an activation.
type ActivateRequest struct {
	AllowBreaking bool `json:"allow_breaking"`
}

// maxDocumentBody leaves room for indentation: the document's own limit is on compact JSON.
const maxDocumentBody = 32 << 20

func (r *request) ref() catalog.Ref {
	return catalog.Ref{Service: r.PathValue("service"), Version: r.PathValue("version")}
}

func invalidVersion(faults ...contract.Finding) error {
	refusal := refuse(catalog.CodeInvalidVersion, "the service document is invalid: %.500s", faults[0])
	refusal.Details = faults
	return refusal
}

func (a *Config) saveDraft(r *request) (reply, error) {
	body, err := r.body(maxDocumentBody)
	if err != nil {
		return reply{}, err
	}
	if len(body) > contract.MaxDocumentBytes { // measured before a tree is built, which takes far more memory
		_ = (*jsontext.Value)(&body).Compact() // what is not JSON stays as long
		if err := lint.CheckSize(body, 0); err != nil {
			return reply{}, invalidVersion(contract.Finding{Message: err.Error()})
		}
	}
	tree, err := parseJSON(body)
	if err != nil {
		return reply{}, err
	}
	doc, report := lint.Parse(tree)
	if doc == nil {
		return reply{}, invalidVersion(report.Faults...)
	}
	v, created, err := a.Catalog.SaveDraft(r.Context(), r.actor, doc)
	if err != nil {
		return reply{}, err
	}
	status := http.StatusOK
	if created {
		status = http.StatusCreated
	}
	return respond(status, Draft{*v, bounded(report.Warnings)}, nil)
}

func (a *Config) listVersions(r *request) (reply, error) {
	w, query, err := r.window("service")
	if err != nil {
		return reply{}, err
	}
	return page(a.Catalog.Versions(r.Context(), query.Get("service"), w))
}

func (a *Config) getVersion(r *request) (reply, error) {
	v, err := a.Catalog.Version(r.Context(), r.ref())
	if err != nil {
		return reply{}, err
	}
	doc, err := a.Catalog.Document(r.Context(), v)
	return ok(VersionDetail{*v, doc}, err)
}

func (a *Config) deleteDraft(r *request) (reply, error) {
	return ok(Deleted{r.ref().String()}, a.Catalog.DeleteDraft(r.Context(), r.actor, r.ref()))
}

func (a *Config) publish(r *request) (reply, error) {
	in, err := decode[PublishRequest](r)
	if err != nil {
		return reply{}, err
	}
	digest := ""
	if in.Digest != nil {
		digest = cmp.Or(*in.Digest, "empty") // a script whose variable was empty approved nothing
	}
	return ok(a.Catalog.Publish(r.Context(), r.actor, r.ref(), digest))
}

func (a *Config) unpublish(r *request) (reply, error) {
	return ok(a.Catalog.Unpublish(r.Context(), r.actor, r.ref()))
}

func (a *Config) activate(r *request) (reply, error) {
	in, err := decode[ActivateRequest](r)
	if err != nil {
		return reply{}, err
	}
	return ok(a.Catalog.Activate(r.Context(), r.actor, r.ref(), in.AllowBreaking))
}
