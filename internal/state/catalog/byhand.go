package catalog

import (
	"context"
	"slices"

	"toolgate/internal/state/store"
)

// A name is either a file's, which gives it with `tool:`, or was mapped by hand. This file tells which.
//
// The places that a name has had by hand lie in an item of their own. In the tool's item they would make an
// older release refuse the tool.

// handHistory is the stored list of the places that a name has had by hand, oldest first. It has at most
// one for each version.
type handHistory struct {
	Places []handPlace `json:"places"`
}

// handPlace is an operation of the name's service.
type handPlace struct {
	Version   string `json:"version"`
	Operation string `json:"operation"`
}

// maxHandPlaces is how many versions back a rollback restores a name that was mapped by hand and has gone.
const maxHandPlaces = 200

func placeOf(target *Target) handPlace {
	return handPlace{Version: target.Version, Operation: target.Operation}
}

// operationIn returns the operation that the name had by hand in a version, or "".
func (h handHistory) operationIn(version string) string {
	for _, place := range h.Places {
		if place.Version == version {
			return place.Operation
		}
	}
	return ""
}

func (h handHistory) has(target *Target) bool {
	return slices.Contains(h.Places, placeOf(target))
}

func (h handHistory) without(version string) handHistory {
	places := slices.DeleteFunc(slices.Clone(h.Places), func(place handPlace) bool {
		return place.Version == version
	})
	return handHistory{Places: places}
}

func (h handHistory) with(place handPlace) handHistory {
	if slices.Contains(h.Places, place) {
		return h
	}
	places := append(h.without(place.Version).Places, place)
	tooMany := max(0, len(places)-maxHandPlaces)
	return handHistory{Places: places[tooMany:]}
}

// handItem is a name's history as it was read, for a change to depend on.
type handItem struct {
	item   store.Item
	stored handHistory
}

// decodeHandItem takes a damaged item for an empty history. That can only cost a name its return in a
// rollback, since the events also tell whether it was mapped by hand.
func (c *Catalog) decodeHandItem(it store.Item) handItem {
	history, err := decodeIfExists[handHistory](it)
	if err != nil {
		c.logDamage(err)
	}
	if history == nil {
		return handItem{item: it}
	}
	return handItem{item: it, stored: *history}
}

// historyUnder returns what of the stored history still counts, given the name's mapping, which may be nil.
// An admin who unmaps a name ends all that it was by hand.
func (h handItem) historyUnder(m *mapping) handHistory {
	if m == nil || m.State == unmapped {
		return handHistory{}
	}
	return h.stored
}

func (h handItem) differsFrom(history handHistory) bool {
	return !slices.Equal(h.stored.Places, history.Places)
}

// putHistory writes a name's history, unless that is what is stored.
func putHistory(tx *transaction, read handItem, history handHistory) {
	if read.differsFrom(history) {
		put(tx, read.item, history)
	}
}

// completeHistories adds a name's present place to its history, if the name has that place by hand and
// the history lacks it. That is so where an older release has mapped or moved the name.
func (c *Catalog) completeHistories(ctx context.Context, moves []*move) error {
	var unknown []*Tool
	moveOf := map[string]*move{}
	for _, m := range moves {
		hasPlace := m.from != nil && m.from.State != unmapped
		if hasPlace && !m.history.has(&m.from.Target) && !m.isGivenWhereItIs() {
			unknown = append(unknown, &Tool{Name: m.name, Target: m.from.Target})
			moveOf[m.name] = m
		}
	}

	var notFromFile []string
	err := c.eachContractItem(ctx, unknown, func(tool *Tool, it store.Item) {
		if toolNameIn(it) != tool.Name {
			notFromFile = append(notFromFile, tool.Name)
		}
	})
	if err != nil {
		return err
	}

	// An older release also kept a name whose `tool:` had gone. Only the events tell the two apart.
	byHand, err := c.mappedByHand(ctx, notFromFile)
	if err != nil {
		return err
	}
	for _, name := range byHand {
		m := moveOf[name]
		m.history = m.history.with(placeOf(&m.from.Target))
	}
	return nil
}

// toolNameIn returns the `tool:` in a contract's item, or "" if it has none or cannot be read.
func toolNameIn(contractItem store.Item) string {
	type onlyTheName struct {
		Operation struct {
			Tool string `json:"tool"`
		} `json:"operation"`
	}
	stored := store.Salvage[onlyTheName](contractItem)
	if stored == nil {
		return ""
	}
	return stored.Operation.Tool
}

// eventBatch is how many events mappedByHand holds in memory at once.
const eventBatch = 1000

// mappedByHand returns those of the names that an admin has mapped, and not unmapped since. It reads back
// through the events until it has met each name.
func (c *Catalog) mappedByHand(ctx context.Context, names []string) ([]string, error) {
	unseen := map[string]bool{}
	for _, name := range names {
		unseen[name] = true
	}

	var byHand []string
	window := Window{Limit: eventBatch}
	for len(unseen) > 0 {
		page, err := c.Events(ctx, window, anyTime)
		if err != nil {
			return nil, err
		}
		for _, event := range page.Items {
			decides := event.Action == actionMap || event.Action == actionUnmap
			if !decides || !unseen[event.Target] {
				continue
			}
			delete(unseen, event.Target)
			if event.Action == actionMap {
				byHand = append(byHand, event.Target)
			}
		}

		if page.Next == "" {
			break
		}
		window.After = page.Next
	}
	return byHand, nil
}
