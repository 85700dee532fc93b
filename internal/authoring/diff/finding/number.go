package finding

import (
	"math/big"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// Number returns a number exactly. It returns nil for any other value, and for a number that no schema can hold.
func Number(value *jsontree.Value) *big.Rat {
	if !value.Is(jsontree.Number) || !schema.Computable(value.Text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(value.Text) // JSON's numbers are among those that it reads.
	return number
}
