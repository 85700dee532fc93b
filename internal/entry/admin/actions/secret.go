package actions

import (
	"context"
	"time"

	"toolgate/internal/contract"
)

// secretCheckTimeout keeps a slow check from holding back an answer that does not depend on it.
const secretCheckTimeout = 3 * time.Second

// secretWarnings says so if a document's secret cannot be read. That does not stop a publish, because the
// secret may be stored afterwards.
func (a *Actions) secretWarnings(ctx context.Context, doc *contract.Document) []contract.Finding {
	if doc.Auth == nil {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, secretCheckTimeout)
	defer cancel()

	// A cached value would hide a secret that has been deleted since.
	a.Secrets.Forget(doc.Auth.Secret)
	if _, err := a.Secrets.Get(ctx, doc.Auth.Secret); err != nil {
		return []contract.Finding{{Place: "/auth/secret", Message: "every call will fail for now: " + err.Error()}}
	}
	return nil
}
