//go:build slow

package store_test

import (
	"testing"

	"toolgate/internal/rig"
	"toolgate/internal/state/store"
)

func init() {
	backEnds = append(backEnds, backEnd{name: "DynamoDB", open: openDynamo})
}

// openDynamo returns a table on a moto server of its own.
func openDynamo(t *testing.T) store.Table {
	rig.Need(t, rig.Moto)
	moto, err := rig.StartMoto()
	check(t, err)
	t.Cleanup(moto.Kill)

	table, err := rig.NewTable(moto.URL, "t")
	check(t, err)
	return table
}
