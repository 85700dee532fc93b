package lint

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// authFields names the fields that a type of credential takes, besides type.
type authFields struct {
	required []string
	optional []string
}

var authFieldsByType = map[contract.AuthType]authFields{
	contract.AuthBearer: {required: []string{"secret"}},
	contract.AuthBasic:  {required: []string{"secret"}},
	contract.AuthHeader: {required: []string{"name", "secret"}, optional: []string{"prefix"}},
	contract.AuthQuery:  {required: []string{"name", "secret"}},
	contract.AuthCookie: {required: []string{"name", "secret"}},
	contract.AuthOAuth2: {
		required: []string{"token_url", "client_id", "secret"},
		optional: []string{"scopes", "audience", "resource"},
	},
	contract.AuthIdentity: {optional: []string{"name", "claims"}},
	contract.AuthTokenExchange: {
		required: []string{"client_id", "secret"},
		optional: []string{"audience", "scopes", "flow"},
	},
	contract.AuthAWS: {required: []string{"role_arn", "service", "region"}},
}

var (
	// roleARN takes any partition, and a path before the role's name.
	roleARN    = lazy.Regexp(`^arn:aws(-[a-z]+)*:iam::\d{12}:role/([!-~]+/)?[\w+=,.@-]{1,64}$`)
	awsService = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
	awsRegion  = lazy.Regexp(`^[a-z0-9]+(-[a-z0-9]+)*$`)
)

// checkAuth checks one credential: first which fields are there, and then the values that its type gives a
// meaning to.
func (r *Report) checkAuth(auth *contract.Auth, at jsontree.Pointer) {
	fields, isKnown := authFieldsByType[auth.Type]
	if !isKnown {
		return // The file's schema has refused the type.
	}
	r.checkAuthFields(auth, fields, at)
	if auth.Secret != "" {
		r.checkSecretName(auth.Secret, at.Child("secret"))
	}

	switch auth.Type {
	case contract.AuthHeader:
		r.checkAuthHeaderName(auth.Name, at.Child("name"))
		r.checkPrefix(auth.Prefix, at.Child("prefix"))
	case contract.AuthCookie:
		r.checkCookieName(auth.Name, at.Child("name"))
	case contract.AuthOAuth2:
		r.checkTokenURL(auth.TokenURL, at.Child("token_url"))
	case contract.AuthIdentity:
		r.checkIdentity(auth, at)
	case contract.AuthTokenExchange:
		r.checkTokenExchange(auth, at)
	case contract.AuthAWS:
		r.checkAWS(auth, at)
	}
}

// checkAuthFields notes each field that the type needs and lacks, or has and does not take.
func (r *Report) checkAuthFields(auth *contract.Auth, fields authFields, at jsontree.Pointer) {
	// The encoded form names the fields that are set, so a field added to Auth is refused until it is listed.
	set := jsontree.From(auth).Names()

	for _, field := range fields.required {
		if !slices.Contains(set, field) {
			r.fault(at.Child(field), "is required for type %s", auth.Type)
		}
	}
	allowed := slices.Concat([]string{"type"}, fields.required, fields.optional)
	for _, field := range set {
		if !slices.Contains(allowed, field) {
			r.fault(at.Child(field), "has no meaning for type %s", auth.Type)
		}
	}
}

func (r *Report) checkSecretName(name contract.SecretName, at jsontree.Pointer) {
	if err := name.Check(); err != nil {
		r.fault(at, "%v", err)
	}
}

func (r *Report) checkTokenURL(tokenURL string, at jsontree.Pointer) {
	if _, err := contract.EndpointOf(tokenURL); err != nil {
		r.fault(at, "%v", err)
	}
}

// checkAuthHeaderName applies the rule for any header, except that a credential may go in
// Authorization or Cookie: those are kept from arguments for its sake.
func (r *Report) checkAuthHeaderName(name string, at jsontree.Pointer) {
	folded := contract.FoldName(name)
	isForCredentials := folded == "authorization" || folded == "cookie"
	if !isForCredentials || !httpguts.ValidHeaderFieldName(name) {
		r.checkHeaderName(name, at)
	}
}

// checkPrefix refuses a leading space too, as HTTP would drop it and so send other text than was reviewed.
func (r *Report) checkPrefix(prefix string, at jsontree.Pointer) {
	if hasControl(prefix) || strings.HasPrefix(prefix, " ") {
		r.fault(at, "must be text on one line that does not start with a space")
	}
}

// checkCookieName relies on a cookie's name having the same grammar as a header's.
func (r *Report) checkCookieName(name string, at jsontree.Pointer) {
	if !httpguts.ValidHeaderFieldName(name) {
		// It is not quoted, as an author may have written name=value there.
		r.fault(at, "is not a valid cookie name: give the name alone, with no space, = or ;")
	}
}

func (r *Report) checkIdentity(auth *contract.Auth, at jsontree.Pointer) {
	if auth.Name != "" {
		r.checkAuthHeaderName(auth.Name, at.Child("name"))
	}
	for i, claim := range auth.Claims {
		// Some libraries read a claim's name in any case, and would take Sub for sub.
		isReserved := slices.ContainsFunc(contract.IdentityClaims, func(reserved string) bool {
			return strings.EqualFold(reserved, claim)
		})
		if isReserved {
			r.fault(at.Child("claims", strconv.Itoa(i)), "only the gateway sets the claim %q", claim)
		}
	}
}

func (r *Report) checkTokenExchange(auth *contract.Auth, at jsontree.Pointer) {
	if auth.Secret.IsTemplate() {
		r.fault(at.Child("secret"), "is the gateway's own secret at the issuer, so it takes no {user} or {tenant}")
	}
	if auth.Flow != contract.FlowOnBehalfOf {
		return
	}
	if len(auth.Scopes) == 0 {
		r.fault(at.Child("scopes"), "is required for the flow %s", auth.Flow)
	}
	if auth.Audience != "" {
		r.fault(at.Child("audience"), "has no meaning for the flow %s, whose scopes name the upstream", auth.Flow)
	}
}

func (r *Report) checkAWS(auth *contract.Auth, at jsontree.Pointer) {
	if !roleARN().MatchString(auth.RoleARN) {
		r.fault(at.Child("role_arn"), "must be an IAM role's ARN, such as arn:aws:iam::123456789012:role/reports")
	}
	if !awsService().MatchString(auth.Service) {
		r.fault(at.Child("service"), "must be an AWS service's signing name, such as lambda or execute-api")
	}
	if !awsRegion().MatchString(auth.Region) {
		r.fault(at.Child("region"), "must be an AWS region, such as eu-west-1")
	}
}
