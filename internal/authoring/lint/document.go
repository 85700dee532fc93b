package lint

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/http/httpguts"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// The checks here are those that FileSchema cannot express. They run on documents that broke it
// too, so that one pass lists every fault.

func (r *Report) checkDocument(doc *contract.Document) {
	r.checkService(&doc.Service)
	ids, tools := map[string]bool{}, map[string]bool{}
	for i, op := range doc.Operations {
		at := jsontree.Pointer{"operations", strconv.Itoa(i)}
		if ids[op.ID] {
			r.fault(at.Child("id"), "another operation has the id %q", op.ID)
		}
		if op.Tool != "" && tools[op.Tool] {
			r.fault(at.Child("tool"), "another operation has the tool name %q", op.Tool)
		}
		ids[op.ID], tools[op.Tool] = true, true
		r.checkOperation(doc.Contract(i), at)
	}
}

func (r *Report) checkService(s *contract.Service) {
	if data, _ := json.Marshal(s); len(data) > contract.MaxServiceBytes {
		r.fault(nil, "the fields outside operations are over the limit of 16 KiB")
	}
	at := jsontree.Pointer{"base_url"}
	if _, err := contract.EndpointOf(s.BaseURL); err != nil {
		r.fault(at, "%v", err)
	} else if base, _ := url.Parse(s.BaseURL); strings.ContainsAny(s.BaseURL, "?#{}") || contract.HasDotSegment(base.EscapedPath()) {
		r.fault(at, "must not hold a query, a fragment, a {name} or a . or .. segment")
	}
	if s.Auth != nil {
		r.checkAuth(s.Auth, jsontree.Pointer{"auth"})
	}
}

var secretName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_./-]{0,127}$`)

func (r *Report) checkAuth(a *contract.Auth, at jsontree.Pointer) {
	if !secretName.MatchString(a.Secret) || strings.Contains(a.Secret, "..") {
		// The text is not quoted: it may be the secret itself.
		r.fault(at.Child("secret"), "must be a secret's name, such as cases_token, never its value")
	}
	field := func(name string, set, wanted bool) {
		if wanted && !set {
			r.fault(at.Child(name), "is required for type %s", a.Type)
		} else if set && !wanted {
			r.fault(at.Child(name), "has no meaning for type %s", a.Type)
		}
	}
	oauth := a.Type == contract.AuthOAuth2
	field("name", a.Name != "", a.Type == contract.AuthHeader || a.Type == contract.AuthQuery)
	field("token_url", a.TokenURL != "", oauth)
	field("client_id", a.ClientID != "", oauth)
	field("scopes", len(a.Scopes) > 0, oauth && len(a.Scopes) > 0)
	if _, err := contract.EndpointOf(a.TokenURL); oauth && err != nil {
		r.fault(at.Child("token_url"), "%v", err)
	}
	if name := contract.FoldName(a.Name); a.Type == contract.AuthHeader && name != "authorization" && name != "cookie" {
		r.checkHeaderName(a.Name, at.Child("name"))
	}
}

func (r *Report) checkHeaderName(name string, at jsontree.Pointer) {
	if !httpguts.ValidHeaderFieldName(name) {
		r.fault(at, "%q is not a valid header name", name)
	} else if contract.GatewayHeader(name) {
		r.fault(at, "only the gateway sets the header %s", name)
	}
}

func (r *Report) checkOperation(c *contract.Contract, at jsontree.Pointer) {
	op := &c.Operation
	if data, _ := json.Marshal(op); len(data) > contract.MaxOperationBytes {
		r.fault(at, "the operation is %d KiB, over the limit of 128 KiB", len(data)>>10)
		return
	}
	switch {
	case op.Effect != contract.ReadOnly || op.Method == http.MethodGet || op.Method == http.MethodHead:
	case op.Method == http.MethodPost:
		r.warn(at.Child("effect"), "a read_only POST is offered to callers who may not write: make sure that it only searches")
	default:
		r.fault(at.Child("effect"), "a %s cannot be read_only", op.Method)
	}
	compiled, faults := contract.CompileAll(c)
	for _, f := range faults {
		r.fault(at.Child(f.At...), "%s", f.Message)
	}
	if compiled == nil {
		return
	}
	r.checkInjects(compiled, at)
	r.checkArguments(compiled, at)
	r.checkPlaceholders(compiled, at)
	r.checkResult(compiled, at.Child("result"))
	r.checkClients(compiled, at)
	r.checkReview(compiled, at)
}
