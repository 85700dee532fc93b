package cli

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
)

func saveDraft(api *client, doc *contract.Document) (*adminapi.Draft, error) {
	return send[adminapi.Draft](api, http.MethodPost, "/versions", doc)
}

func publish(api *client, ref catalog.Ref, digest *string) (*catalog.Version, error) {
	return send[catalog.Version](api, http.MethodPost, versionPath(ref)+"/publish", adminapi.PublishRequest{Digest: digest})
}

func activate(api *client, ref catalog.Ref, allowBreaking bool) (*catalog.Activation, error) {
	return send[catalog.Activation](api, http.MethodPost, versionPath(ref)+"/activate", adminapi.ActivateRequest{AllowBreaking: allowBreaking})
}

const allowBreakingHelp = "activate it even if that breaks live tools"

// applied is what became of one file.
type applied struct {
	File string `json:"file"`
	adminapi.Draft
	Activation *catalog.Activation `json:"activation,omitzero"`
}

func (c *cli) applyCommand() *cobra.Command {
	var alsoPublish, allowBreaking bool
	cmd := c.remote("apply FILE...", "Store service files as drafts, or publish and activate them", 1, many, func(api *client, paths []string) error {
		docs, err := c.readDocuments(paths, true)
		if err != nil {
			return err
		}
		var done adminapi.List[applied]
		for i, doc := range docs {
			draft, err := saveDraft(api, doc)
			if err == nil {
				a := &applied{File: paths[i], Draft: *draft}
				done.Items = append(done.Items, a)
				c.sayf("Stored %s (%s), digest %s.", draft.Ref, draft.Status, draft.Digest)
				if alsoPublish {
					err = c.goLive(api, a, allowBreaking)
				} else if draft.Status == catalog.Draft {
					c.sayf("Next: toolgate check %s, then toolgate apply %s --publish", draft.Ref, shellQuote(a.File))
				}
			}
			if err != nil {
				return errors.Join(emit(c, done), fmt.Errorf("%s: %w", paths[i], err))
			}
		}
		return emit(c, done)
	})
	cmd.Flags().BoolVar(&alsoPublish, "publish", false, "also publish this content and activate it")
	cmd.Flags().BoolVar(&allowBreaking, "allow-breaking", false, allowBreakingHelp)
	return cmd
}

func (c *cli) goLive(api *client, a *applied, allowBreaking bool) error {
	if a.Status == catalog.Unpublished {
		return fmt.Errorf("%s was unpublished, and apply never undoes that; if it is meant to run again: toolgate publish %[1]s", a.Ref)
	}
	v, err := publish(api, a.Ref, &a.Digest)
	if err != nil {
		return err
	}
	a.Version = *v
	c.sayf("Published %s.", a.Ref)
	if a.Activation, err = activate(api, a.Ref, allowBreaking); err == nil {
		c.sayActivation(a.Activation)
	}
	return err
}

func (c *cli) sayActivation(a *catalog.Activation) {
	c.sayf("Activated %s: %d tools mapped, %d moved, %d unmapped.", a.Ref, len(a.Mapped), len(a.Moved), len(a.Unmapped))
	if len(a.Mapped) > 0 {
		c.sayf("New: %.500s", strings.Join(a.Mapped, ", "))
	}
}

func (c *cli) versionsCommand() *cobra.Command {
	return c.remote("versions [SERVICE]", "List versions and their status", 0, 1, func(api *client, args []string) error {
		versions, err := collect[catalog.Version](api, "/versions", url.Values{"service": args}, 0)
		if err != nil {
			return err
		}
		return tabulate(c, versions, "version,status,operations,digest,published,by", func(v *catalog.Version) []string {
			return []string{v.String(), string(v.Status), strconv.Itoa(v.OperationCount), fmt.Sprintf("%.12s", v.Digest), clock(v.PublishedAt), v.PublishedBy}
		})
	})
}

func (c *cli) publishCommand() (cmd *cobra.Command) {
	var digest *string
	cmd = c.onVersion("publish", "Approve a version and freeze its content", func(api *client, ref catalog.Ref) error {
		if !cmd.Flags().Changed("digest") {
			digest = nil
		}
		v, err := publish(api, ref, digest)
		return report(c, v, err, func(v *catalog.Version) {
			c.sayf("Published %s, digest %s.", ref, v.Digest)
			c.sayf("To put it behind its service's tools: toolgate activate %s", ref)
		})
	})
	digest = cmd.Flags().String("digest", "", "approve only the content with this digest")
	return cmd
}

func (c *cli) unpublishCommand() *cobra.Command {
	return c.onVersion("unpublish", "Stop a version's tools at once", func(api *client, ref catalog.Ref) error {
		v, err := exchange[catalog.Version](api, http.MethodPost, versionPath(ref)+"/unpublish", nil)
		return report(c, v, err, func(v *catalog.Version) { c.sayf("No new call reaches %s (%s).", ref, v.Status) })
	})
}

func (c *cli) activateCommand() *cobra.Command {
	var allowBreaking bool
	cmd := c.onVersion("activate", "Move a service's tools to a published version, newer or older", func(api *client, ref catalog.Ref) error {
		a, err := activate(api, ref, allowBreaking)
		return report(c, a, err, c.sayActivation)
	})
	cmd.Flags().BoolVar(&allowBreaking, "allow-breaking", false, allowBreakingHelp)
	return cmd
}
