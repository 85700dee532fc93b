package adminapi

import (
	"net/http"

	"toolgate/internal/entry/admin"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/state/catalog"
)

// VersionPath is the path of one version. Request.Ref reads its two wildcards.
const VersionPath = "/admin/versions/{service}/{version}"

// UnpublishPattern is the one route that has a Lambda function of its own, so that stopping a service
// depends on as little as possible.
const UnpublishPattern = "POST " + VersionPath + "/unpublish"

// NewUnpublish returns a handler that can only unpublish.
func NewUnpublish(guard *admin.Guard) http.Handler {
	return Handler(guard, map[string]Route{UnpublishPattern: {Answer: Unpublish(guard)}})
}

// Unpublish returns the answer to UnpublishPattern.
func Unpublish(guard *admin.Guard) Answer {
	return func(r *Request) (Reply, error) {
		version, err := guard.Unpublish(r.Context(), r.Admin, r.Ref())
		if err != nil {
			return Reply{}, err
		}
		return OK(WireVersion(version))
	}
}

// Ref returns the version that a request under VersionPath names.
func (r *Request) Ref() catalog.Ref {
	return catalog.Ref{Service: r.PathValue("service"), Version: r.PathValue("version")}
}

// WireVersion returns a version as the API shows it.
func WireVersion(v *catalog.Version) wire.Version {
	return wire.Version{
		Ref:            wire.Ref(v.Ref),
		Status:         wire.Status(v.Status),
		Digest:         v.Digest,
		OperationCount: v.OperationCount,
		Hosts:          v.Endpoints,
		CreatedAt:      v.CreatedAt,
		CreatedBy:      v.CreatedBy,
		PublishedAt:    v.PublishedAt,
		PublishedBy:    v.PublishedBy,
	}
}
