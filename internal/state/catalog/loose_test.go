package catalog

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/storetest"
)

// edition returns one of many contents for the version s@1. It takes several commits to delete.
func edition(number int) *contract.Document {
	operations := make([]string, 2*deletesPerCommit+1)
	for i := range operations {
		operations[i] = fmt.Sprint("op", i)
	}
	doc := document("s@1", operations...)
	doc.Title = fmt.Sprint("Edition ", number)
	return doc
}

// storedOf counts the items that are stored for a document's content, its mark among them.
func (f *fixture) storedOf(doc *contract.Document) int {
	f.t.Helper()
	digest, err := doc.Digest()
	f.must(err)
	keys := []store.Key{outlineKey(digest), looseKey(digest)}
	for _, op := range doc.Operations {
		keys = append(keys, contractKey(digest, op.ID))
	}
	items, err := f.table.Get(f.t.Context(), keys...)
	f.must(err)

	count := 0
	for _, it := range items {
		if it.Exists() {
			count++
		}
	}
	return count
}

func (f *fixture) wantWhole(doc *contract.Document) {
	f.t.Helper()
	v, err := f.Version(f.t.Context(), refOf("s@1"))
	f.must(err)
	stored, err := f.Document(f.t.Context(), v)
	f.must(err)
	if stored.Title != doc.Title || f.storedOf(doc) != len(doc.Operations)+1 {
		f.t.Errorf("s@1 is %q, and %q has %d items", stored.Title, doc.Title, f.storedOf(doc))
	}
}

func (f *fixture) saveAnotherAnHourLater() {
	f.t.Helper()
	marks, err := f.table.Query(f.t.Context(), store.Range{Partition: loosePartition})
	f.must(err)
	for _, it := range marks {
		year := fmt.Sprintf(`"keep_until":"%d`, time.Now().Add(saveTime).UTC().Year())
		f.table.Rewrite(f.t, it.Key, replace(year, `"keep_until":"2000`))
	}
	f.save(document("other@1", "get"))
}

// atRequest runs a step before the request of that number, counted from now. It reports whether it came to that.
func (f *fixture) atRequest(number int, step func() error, during func()) bool {
	f.table.Before = func(string) error {
		number--
		if number >= 0 {
			return nil
		}
		f.table.Before = nil
		return step()
	}
	during()
	f.table.Before = nil
	return number < 0
}

func TestTheContentOfAReplacedOrDeletedDraftIsReclaimed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.olderRelease().save(edition(0))
	for number := 1; number < 6; number++ {
		f.save(edition(number))
		f.wantWhole(edition(number))
	}
	f.must(f.DeleteDraft(t.Context(), root, refOf("s@1")))

	for number := range 6 {
		if left := f.storedOf(edition(number)); left != 0 {
			t.Errorf("%d items of edition %d are left", left, number)
		}
	}
}

func TestASaveThatIsCutShortAnywhereLeavesNothingForEver(t *testing.T) {
	t.Parallel()
	for request, wasCut := 0, true; wasCut; request++ {
		f := newFixture(t)
		f.save(edition(1))
		var err error
		wasCut = f.atRequest(request, func() error { return storetest.ErrDown }, func() {
			_, err = f.SaveDraft(t.Context(), root, edition(2))
		})
		kept, lost := edition(2), edition(1)
		if err != nil {
			kept, lost = lost, kept
		}

		f.saveAnotherAnHourLater()
		f.wantWhole(kept)
		if left := f.storedOf(lost); left != 0 {
			t.Errorf("a failure at request %d leaves %d items", request, left)
		}
	}
}

// Edition 1 is saved again and published, at each point of the work that deletes it.
func TestReclaimingNeverTakesContentThatIsSavedAgain(t *testing.T) {
	t.Parallel()
	for _, byOlderRelease := range []bool{false, true} {
		for request, overlapped := 0, true; overlapped; request++ {
			f := newFixture(t)
			other := f.cold()
			if byOlderRelease {
				other = f.olderRelease()
			}
			f.save(edition(1))

			saveAgain := func() error {
				_, err := other.Publish(t.Context(), root, other.save(edition(1)).Ref, "")
				f.must(err)
				return nil
			}
			overlapped = f.atRequest(request, saveAgain, func() {
				err := f.DeleteDraft(t.Context(), root, refOf("s@1"))
				if refusal.CodeOf(err) != refusal.VersionFrozen {
					f.must(err)
				}
			})
			if overlapped {
				f.save(document("other@1", "get"))
				f.wantWhole(edition(1))
			}
		}
	}
}

// Someone else saves and deletes the same content, at each point of a save.
func TestASaveIsWholeEvenIfItsContentIsReclaimedMeanwhile(t *testing.T) {
	t.Parallel()
	for request, overlapped := 0, true; overlapped; request++ {
		f := newFixture(t)
		other := f.cold()
		saveAndDelete := func() error {
			other.save(edition(1))
			return other.DeleteDraft(t.Context(), root, refOf("s@1"))
		}
		overlapped = f.atRequest(request, saveAndDelete, func() {
			f.save(edition(1))
		})
		if f.item(versionKey(refOf("s@1"))).Exists() {
			f.wantWhole(edition(1))
		}
	}
}

func TestADraftThatIsReplacedWhileItIsReadIsNotCalledDamaged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.save(edition(1))
	f.save(edition(2))

	_, err := f.Document(t.Context(), first)
	if refusal.CodeOf(err) != refusal.Busy || errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v", err)
	}

	// A publish starts again, and so finds another digest.
	second := f.save(edition(2))
	replaceIt := func() error {
		f.save(edition(3))
		return nil
	}
	f.atRequest(1, replaceIt, func() {
		_, err = f.Publish(t.Context(), root, second.Ref, second.Digest)
	})
	f.wantRefusal(err, refusal.DigestMismatch)
}

// Someone else saves the same content, replaces it and publishes that, at each point of a save.
func TestASaveThatIsOvertakenLeavesNothingForEver(t *testing.T) {
	t.Parallel()
	for request, overlapped := 0, true; overlapped; request++ {
		f := newFixture(t)
		other := f.cold()
		overtake := func() error {
			other.save(edition(1))
			_, err := other.Publish(t.Context(), root, other.save(edition(2)).Ref, "")
			return err
		}
		overlapped = f.atRequest(request, overtake, func() {
			_, _ = f.SaveDraft(t.Context(), root, edition(1)) // It is refused unless it came first.
		})
		f.saveAnotherAnHourLater()
		if left := f.storedOf(edition(1)); overlapped && left != 0 {
			t.Errorf("being overtaken at request %d leaves %d items", request, left)
		}
	}
}
