package catalog

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// StoreFormat implements store.Formatted. A contract that uses a field or a value that the first format
// lacks gets a later one, because an older release would otherwise serve it wrongly.
func (s storedContract) StoreFormat() int {
	if serviceNeedsSecondFormat(&s.Service) || needsSecondFormat(&s.Operation) {
		return store.SecondFormat
	}
	return store.FirstFormat
}

// StoreFormat implements store.Formatted. An older release would serve a disabled tool.
func (m mapping) StoreFormat() int {
	if m.Disabled {
		return store.SecondFormat
	}
	return store.FirstFormat
}

// StoreFormat implements store.Formatted. An older release would let a scoped admin do everything, and an
// approver call tools.
func (k storedKey) StoreFormat() int {
	if k.Scope != nil || k.Approver {
		return store.SecondFormat
	}
	return store.FirstFormat
}

// StoreFormat implements store.Formatted.
func (Toolset) StoreFormat() int {
	return store.SecondFormat
}

func serviceNeedsSecondFormat(service *contract.Service) bool {
	hasDefaults := len(service.Roles) > 0 || len(service.Audit) > 0
	hasNewAuth := len(service.Auth) > 1 || slices.ContainsFunc(service.Auth, authNeedsSecondFormat)
	isReachedAnew := service.TLS != nil || service.IsMCP()
	return hasDefaults || hasNewAuth || isReachedAnew || slices.ContainsFunc(service.Inject, isFormatted)
}

// firstAuthTypes lists the credentials that the first format has.
var firstAuthTypes = []contract.AuthType{
	contract.AuthBearer,
	contract.AuthHeader,
	contract.AuthQuery,
	contract.AuthBasic,
	contract.AuthOAuth2,
}

// authNeedsSecondFormat need not look at the fields that only a later type takes.
func authNeedsSecondFormat(auth contract.Auth) bool {
	hasNewField := auth.Prefix != "" || auth.Audience != "" || auth.Resource != ""
	return hasNewField || auth.Secret.IsTemplate() || !slices.Contains(firstAuthTypes, auth.Type)
}

func isFormatted(inject contract.Inject) bool {
	return inject.Format != ""
}

func needsSecondFormat(op *contract.Operation) bool {
	if slices.ContainsFunc(op.Inject, isFormatted) {
		return true
	}
	for _, param := range op.Params {
		if param.EncodeSlash || param.Style == contract.StyleJSON {
			return true
		}
	}
	auditsAll := slices.Contains(op.Audit, contract.EveryArgument)
	isGuarded := len(op.Rules) > 0 || op.Approval != nil
	return isGuarded || auditsAll || op.Destructive != nil || resultNeedsSecondFormat(&op.Result)
}

func resultNeedsSecondFormat(rules *contract.Result) bool {
	for _, text := range rules.Fields {
		field, _ := jsontree.ParsePointer(text) // Lint has checked it.
		if slices.Contains(field, contract.EveryMember) || slices.Contains(field, contract.OnlyScalar) {
			return true
		}
	}
	if rules.Page != nil && pageNeedsSecondFormat(rules.Page) {
		return true
	}
	return rules.MaxText != 0 || rules.FailsIf != nil || len(rules.Headers) > 0
}

func pageNeedsSecondFormat(page *contract.Page) bool {
	hasLinkInBody := page.Style == contract.PageLink && page.Next != ""
	endsAtEmptyPage := page.Last != nil && page.More == ""
	hasNewField := page.NextHeader != "" || page.Pages != ""
	return page.Style == contract.PageSlice || hasNewField || hasLinkInBody || endsAtEmptyPage
}
