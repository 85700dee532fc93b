package approval

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/printable"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/secrets"
	"toolgate/internal/contract"
)

// webhookTimeout is the most that a held call waits for the webhook. A Lambda function can do nothing after its
// reply, so the call has to wait.
const webhookTimeout = 2 * time.Second

// Webhook tells a chat channel of each call that is held.
type Webhook struct {
	// SecretName names the secret that holds the URL, since the URL alone lets anyone post there.
	SecretName string
	Secrets    secrets.Source
	Egress     *egress.Client
}

// announce posts to the webhook, if there is one. The link is in the call's answer too, so a failure is only logged.
func (d *Desk) announce(ctx context.Context, request *Request, link string) {
	if d.Webhook == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, webhookTimeout)
	defer cancel()

	caller := asCode(cmp.Or(request.Email, request.User))
	text := fmt.Sprintf("%s asks for approval to call %s: %s", caller, asCode(request.Tool), link)
	if err := d.post(ctx, text); err != nil {
		d.Webhook.Secrets.Forget(d.Webhook.SecretName)
		d.Log.WarnContext(ctx, "the approval webhook failed", "approval", request.ID, "error", err)
	}
}

// chatMarkup holds what would end a span of code in a chat, or start a mention or a link there.
var chatMarkup = strings.NewReplacer("`", "'", "&", "&amp;", "<", "&lt;", ">", "&gt;")

// asCode keeps someone's text from being read as a chat's markup.
func asCode(text string) string {
	return "`" + chatMarkup.Replace(printable.Line(text)) + "`"
}

// post returns errors that do not quote the URL.
func (d *Desk) post(ctx context.Context, text string) error {
	url, err := secrets.Read(ctx, d.Webhook.Secrets, d.Webhook.SecretName)
	if err != nil {
		return err
	}
	body := jsontree.NewObject().Add("text", jsontree.NewString(text)).Append(nil)
	req, requestErr := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	endpoint, endpointErr := contract.EndpointOf(url)
	if requestErr != nil || endpointErr != nil {
		return errors.New("its secret is not an http or https URL without a password")
	}
	req.Header.Set("Content-Type", contract.BodyJSON)

	hosts, err := d.Catalog.Allowlist(ctx, endpoint)
	if err != nil {
		return err
	}
	if call := hosts.MayCall(endpoint); !call.Allowed() {
		return errors.New(call.Reason())
	}

	exchange, err := d.Webhook.Egress.Do(req, egress.Options{Private: hosts.AllowsPrivate(endpoint), Once: true})
	if err != nil {
		return errors.New(egress.CauseOf(err).Text)
	}
	if exchange.Status >= http.StatusMultipleChoices {
		return fmt.Errorf("it answered %d", exchange.Status)
	}
	return nil
}
