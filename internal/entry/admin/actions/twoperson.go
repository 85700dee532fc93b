package actions

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/state/catalog"
)

// This file holds the rules that apply while Actions.TwoPerson is set. Without it, each allows everything.

func needsSecondPerson(format string, args ...any) *refusal.Error {
	return refusal.New(refusal.SecondPersonRequired, format, args...)
}

// mustLeaveToAnother reports whether an admin stored a version that no other has published yet.
func (a *Actions) mustLeaveToAnother(by *identity.Principal, v *catalog.Version) bool {
	return a.TwoPerson && v.Status != catalog.Published && by.IsPersonNamed(v.CreatedBy)
}

// leaveToAnother is the refusal that goes with mustLeaveToAnother. It names no digest, as a reviewer must take
// that from their own diff, and never from the author.
func leaveToAnother(v *catalog.Version) *refusal.Error {
	return needsSecondPerson("whoever stores a version cannot publish it, nor try it until it is published; "+
		"ask another admin to review it with `toolgate diff %s`", v.Ref)
}

// requireReviewedDigest refuses to approve whatever a draft holds at this moment, since its author could have
// replaced it after the review.
func (a *Actions) requireReviewedDigest(digest string) error {
	if a.TwoPerson && digest == "" {
		return needsSecondPerson("with two persons, publishing must give the digest of the content that was reviewed")
	}
	return nil
}

// requireRoot keeps an admin from what would let them do without a second person.
func (a *Actions) requireRoot(by *identity.Principal, what string) error {
	if a.TwoPerson && !by.IsRoot {
		return needsSecondPerson("with two persons, only the root token %s", what)
	}
	return nil
}

// requireRootForInstructions keeps one admin from telling models something that no second person has read. The old
// toolset is nil if there is none.
func (a *Actions) requireRootForInstructions(by *identity.Principal, old *catalog.Toolset, instructions string) error {
	areKept := old != nil && old.Instructions == instructions
	if areKept || instructions == "" {
		return nil
	}
	return a.requireRoot(by, "gives a toolset new instructions")
}

// requireReviewedTool refuses to make a tool of an operation that two persons have not approved as one.
func (a *Actions) requireReviewedTool(ctx context.Context, ref catalog.Ref, operation string) error {
	if !a.TwoPerson {
		return nil
	}
	isTool, err := a.Catalog.IsActiveTool(ctx, ref, operation)
	if err != nil || isTool {
		return err
	}
	return needsSecondPerson("with two persons, only an operation that has a `tool:` in the active version can " +
		"be mapped; give it one in a new version").About("operation")
}
