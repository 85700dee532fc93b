package catalog

import (
	"strings"
	"testing"

	"toolgate/internal/base/refusal"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/storetest"
)

// versionChanges holds each thing that an admin can ask of the version s@1.
var versionChanges = map[string]func(*fixture) error{
	"save the same": func(f *fixture) error {
		_, err := f.SaveDraft(f.t.Context(), root, document("s@1", "get"))
		return err
	},
	"save another": func(f *fixture) error {
		_, err := f.SaveDraft(f.t.Context(), root, document("s@1", "other"))
		return err
	},
	"publish": func(f *fixture) error {
		_, err := f.Publish(f.t.Context(), root, refOf("s@1"), "")
		return err
	},
	"publish another digest": func(f *fixture) error {
		_, err := f.Publish(f.t.Context(), root, refOf("s@1"), "old")
		return err
	},
	"unpublish": func(f *fixture) error {
		_, err := f.Unpublish(f.t.Context(), root, refOf("s@1"))
		return err
	},
	"delete": func(f *fixture) error {
		return f.DeleteDraft(f.t.Context(), root, refOf("s@1"))
	},
	"activate": func(f *fixture) error {
		_, err := f.Activate(f.t.Context(), root, refOf("s@1"), allowBreaks)
		return err
	},
}

// absent stands for the status of a version that does not exist.
const absent Status = ""

// changesUntil lists the changes that bring s@1 to each status.
var changesUntil = map[Status][]string{
	Draft:       {"save the same"},
	Published:   {"save the same", "publish"},
	Unpublished: {"save the same", "publish", "unpublish"},
}

func TestEachChangeFromEachStatus(t *testing.T) {
	t.Parallel()
	tests := []struct {
		from    Status
		change  string
		to      Status
		refusal refusal.Code
		// event is the action that is recorded, or "" if nothing may change.
		event string
	}{
		{from: absent, change: "save the same", to: Draft, event: "version.draft"},
		{from: absent, change: "publish", refusal: refusal.NotFound},
		{from: absent, change: "unpublish", refusal: refusal.NotFound},
		{from: absent, change: "delete", refusal: refusal.NotFound},

		{from: Draft, change: "save the same", to: Draft},
		{from: Draft, change: "save another", to: Draft, event: "version.draft"},
		{from: Draft, change: "publish", to: Published, event: "version.publish"},
		{from: Draft, change: "publish another digest", to: Draft, refusal: refusal.DigestMismatch},
		{from: Draft, change: "unpublish", to: Draft},
		{from: Draft, change: "activate", to: Draft, refusal: refusal.VersionNotPublished},
		{from: Draft, change: "delete", to: absent, event: "version.delete"},

		{from: Published, change: "save the same", to: Published},
		{from: Published, change: "save another", to: Published, refusal: refusal.VersionFrozen},
		{from: Published, change: "publish", to: Published},
		{from: Published, change: "publish another digest", to: Published, refusal: refusal.DigestMismatch},
		{from: Published, change: "unpublish", to: Unpublished, event: "version.unpublish"},
		{from: Published, change: "delete", to: Published, refusal: refusal.VersionFrozen},

		{from: Unpublished, change: "save the same", to: Unpublished},
		{from: Unpublished, change: "save another", to: Unpublished, refusal: refusal.VersionFrozen},
		{from: Unpublished, change: "publish", to: Published, event: "version.publish"},
		{from: Unpublished, change: "unpublish", to: Unpublished},
		{from: Unpublished, change: "activate", to: Unpublished, refusal: refusal.VersionNotPublished},
		{from: Unpublished, change: "delete", to: Unpublished, refusal: refusal.VersionFrozen},
	}
	for _, test := range tests {
		t.Run(string(test.from)+", "+test.change, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			for _, change := range changesUntil[test.from] {
				f.must(versionChanges[change](f))
			}
			eventsBefore := len(f.events())

			f.wantRefusal(versionChanges[test.change](f), test.refusal)

			status := absent
			if v, err := f.Version(t.Context(), refOf("s@1")); err == nil {
				status = v.Status
			}
			if status != test.to {
				t.Errorf("the status is %q, want %q", status, test.to)
			}
			events := f.events()
			recorded := ""
			for _, event := range events[:len(events)-eventsBefore] {
				recorded += event.Action
			}
			if recorded != test.event {
				t.Errorf("the new events are %q, want %q", recorded, test.event)
			}
		})
	}
}

func TestPublishingNamesTheCommandThatAllowsItsHost(t *testing.T) {
	t.Parallel()
	for baseURL, command := range map[string]string{
		"https://other.example.com": "`toolgate hosts allow other.example.com`",
		"http://" + testHost:        "`toolgate hosts allow api.example.com --http`",
		"http://localhost:9000":     "`toolgate hosts allow localhost:9000 --private --http`",
		"https://10.0.0.1":          "`toolgate hosts allow 10.0.0.1 --private`",
	} {
		f := newFixture(t)
		doc := document("s@1", "get")
		doc.BaseURL = baseURL

		_, err := f.Publish(t.Context(), root, f.save(doc).Ref, "")
		f.wantRefusal(err, refusal.HostNotAllowed)
		if !strings.HasSuffix(err.Error(), command) {
			t.Errorf("%s: got %q, want %s", baseURL, err, command)
		}
	}
}

func TestAChangeIsDecidedAgainWhenAnotherGetsInFirst(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.save(document("s@1", "get"))

	// The host goes between the publish's reads and its commit.
	f.table.Before = func(method string) error {
		if method == "Commit" {
			f.table.Before = nil
			f.must(f.RemoveHost(t.Context(), root, testHost))
		}
		return nil
	}
	f.wantRefusal(versionChanges["publish"](f), refusal.HostNotAllowed)
}

func TestAChangeThatFailsIsNotRepeated(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.save(document("s@1", "get"))

	commits := 0
	f.table.Before = func(method string) error {
		if method != "Commit" {
			return nil
		}
		commits++
		if commits == 1 {
			return store.ErrConflict
		}
		return storetest.ErrDown
	}
	err := versionChanges["publish"](f)
	if commits != 2 || err == nil || refusal.CodeOf(err) != "" {
		t.Errorf("after a conflict and a failure: %d commits, %v", commits, err)
	}
}

func TestVersionsOfOneServiceComeInPages(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, name := range []string{"a@1", "s@1", "s@2", "s@3", "s_2@1"} {
		f.save(document(name, "get"))
	}

	var pages []string
	window := Window{Limit: 2}
	for {
		page, err := f.Versions(t.Context(), "s", window)
		f.must(err)
		text := ""
		for _, v := range page.Items {
			text += v.String()
		}
		pages = append(pages, text)
		if page.Next == "" {
			break
		}
		window.After = page.Next
	}
	if got := strings.Join(pages, " | "); got != "s@1s@2 | s@3" {
		t.Errorf("the pages are %s", got)
	}
}
